// Marks a function that kernels call on the CPU and on a GPU alike.

#ifndef TENON_OPS_SHARED_HOST_DEVICE_H_
#define TENON_OPS_SHARED_HOST_DEVICE_H_

#ifdef __CUDACC__
#define TENON_HOST_DEVICE __host__ __device__
#else
#define TENON_HOST_DEVICE
#endif

#endif  // TENON_OPS_SHARED_HOST_DEVICE_H_

// The GPU as a Device. This header needs none of CUDA's.

#ifndef TENON_OPS_CUDA_OPEN_GPU_H_
#define TENON_OPS_CUDA_OPEN_GPU_H_

#include "runtime/base/status.h"
#include "runtime/device.h"
#include "runtime/tensor.h"

namespace tenon::cuda {

// The first GPU that the process can see, or why there is none to run on. With
// `tf32`, large float32 products and convolutions may round their factors to 10
// bits.
Result<const Device*> OpenGpu(bool tf32);

// A copy on `gpu` of a tensor on the host, for a kernel's Create or Reshape.
Result<Tensor> Upload(const Tensor& tensor, const Device& gpu);

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_OPEN_GPU_H_

// Kernels with the faults that sass_test is there to catch. Nothing runs them.

#include <cuda_runtime.h>

#include "ops/cuda/number.h"

namespace tenon::cuda {

// An index that is known only at run time puts an array in local memory.
__global__ void LocalArrayKernel(const int* indices, float* x) {
  constexpr int kItems = 64;
  float items[kItems] = {};
  for (int i = 0; i < kItems; ++i) items[indices[i] % kItems] += x[i];
  x[threadIdx.x] = items[threadIdx.x % kItems];
}

__global__ void NarrowStoresKernel(const float* x, float* y) {
  const auto pack = Pack<float, 4>::At(x);
  for (int i = 0; i < 4; ++i) y[i] = pack.items[i];
}

__global__ void NarrowLoadsKernel(const float* x, float* y) {
  Pack<float, 4> pack;
  for (int i = 0; i < 4; ++i) pack.items[i] = x[i];
  pack.Store(y);
}

__global__ void WideAtomicKernel(unsigned long long* counts) {
  __shared__ unsigned long long count;
  count = 0;
  __syncthreads();
  counts[threadIdx.x] = atomicAdd(&count, counts[threadIdx.x]);
}

}  // namespace tenon::cuda

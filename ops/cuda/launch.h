// Starts kernels. Grids and blocks have one dimension, and positions have 64
// bits.

#ifndef TENON_OPS_CUDA_LAUNCH_H_
#define TENON_OPS_CUDA_LAUNCH_H_

#include <cuda_runtime.h>

#include <cstdint>

#include "ops/cuda/block.h"
#include "ops/cuda/check.h"
#include "ops/cuda/stream.h"
#include "runtime/shape.h"

namespace tenon::cuda {

template <typename... Parameters, typename... Arguments>
Status Launch(Stream& stream, void (*kernel)(Parameters...), int64_t blocks,
              Arguments... arguments) {
  if (blocks == 0) return Ok();
  if (blocks > INT32_MAX)
    return Unsupported("the work takes ", blocks,
                       " blocks, more than a grid holds");
  cudaLaunchConfig_t config = {};
  config.gridDim = dim3(static_cast<unsigned>(blocks));
  config.blockDim = dim3(kBlock);
  config.stream = GpuStream::Of(stream).handle();
  return Check(cudaLaunchKernelEx(&config, kernel, arguments...),
               "start a kernel");
}

__device__ inline int64_t ThreadInGrid() {
  return int64_t{blockIdx.x} * kBlock + threadIdx.x;
}

template <typename Function>
__global__ void ForEachKernel(int64_t count,
                              const __grid_constant__ Function function) {
  if (const int64_t i = ThreadInGrid(); i < count) function(i);
}

// A thread for each `function(i)`.
template <typename Function>
Status ForEach(Stream& stream, int64_t count, Function function) {
  return Launch(stream, ForEachKernel<Function>, CeilDiv(count, kBlock), count,
                function);
}

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_LAUNCH_H_

// Starts kernels. Grids and blocks have one dimension, and positions have 64
// bits.

#ifndef TENON_OPS_CUDA_LAUNCH_H_
#define TENON_OPS_CUDA_LAUNCH_H_

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

#include "ops/cuda/block.h"
#include "ops/cuda/check.h"
#include "ops/cuda/stream.h"
#include "runtime/base/shape.h"
#include "runtime/path_log.h"

namespace tenon::cuda {

struct Grid {
  Grid(int64_t blocks, int threads = kBlock, size_t shared_bytes = 0)
      : blocks(blocks), threads(threads), shared_bytes(shared_bytes) {}

  int64_t blocks;
  int threads;
  // For DynamicShared. Every GPU that Tenon supports has 99 KB.
  size_t shared_bytes;
};

// All of a launch that does not depend on the kernel's parameters.
Result<cudaLaunchConfig_t> Configure(Stream& stream, const void* kernel,
                                     const Grid& grid);

template <typename... Parameters, typename... Arguments>
Status Launch(Stream& stream, void (*kernel)(Parameters...), const Grid& grid,
              Arguments... arguments) {
  if (grid.blocks == 0) return Ok();
  const Result<cudaLaunchConfig_t> config =
      Configure(stream, reinterpret_cast<const void*>(kernel), grid);
  if (!config.ok()) return config.status();
  return Check(cudaLaunchKernelEx(&*config, kernel, arguments...),
               "start a kernel");
}

// The block's Grid::shared_bytes, which start on a multiple of 16.
template <typename T>
__device__ T* DynamicShared() {
#ifdef __CUDACC__
  extern __shared__ uint4 dynamic_shared[];
  return reinterpret_cast<T*>(dynamic_shared);
#else
  return static_cast<T*>(emulator::running.dynamic_shared);
#endif
}

__device__ inline int64_t ThreadInGrid() {
  return int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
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

#include "ops/cuda/launch.h"

namespace tenon::cuda {

Result<cudaLaunchConfig_t> Configure(Stream& stream, const void* kernel,
                                     const Grid& grid) {
  constexpr int kSharedByDefault = 48 << 10, kMostShared = 99 << 10;
  if (grid.blocks > INT32_MAX)
    return Unsupported("the work takes ", grid.blocks,
                       " blocks, more than a grid holds");
  // The limit is the kernel's and not the launch's, so every thread sets the
  // same.
  if (grid.shared_bytes > kSharedByDefault) {
    cudaFuncAttributes attributes = {};
    TENON_TRY(Check(cudaFuncGetAttributes(&attributes, kernel),
                    "read a kernel's needs"));
    TENON_TRY(
        Check(cudaFuncSetAttribute(
                  kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                  kMostShared - static_cast<int>(attributes.sharedSizeBytes)),
              "give a kernel more shared memory"));
  }
  cudaLaunchConfig_t config = {};
  config.gridDim = dim3(static_cast<unsigned>(grid.blocks));
  config.blockDim = dim3(grid.threads);
  config.dynamicSmemBytes = grid.shared_bytes;
  config.stream = GpuStream::Of(stream).handle();
  return config;
}

}  // namespace tenon::cuda

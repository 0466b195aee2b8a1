// The GPU's memory.

#ifndef TENON_OPS_CUDA_MEMORY_H_
#define TENON_OPS_CUDA_MEMORY_H_

#include <cuda_runtime.h>

#include <cstddef>

#include "runtime/base/status.h"
#include "runtime/device.h"

namespace tenon::cuda {

// Within a run, memory comes from a pool in the order of the run's stream, and
// costs no wait. `stream` is null when the thread's run ends.
void SetRunningStream(cudaStream_t stream);

// That of its run, or else the one that CUDA gives each thread.
cudaStream_t StreamOfThisThread();

Result<Buffer> AllocateOnGpu(size_t bytes);

// Memory of the host that the GPU can reach.
Result<Buffer> AllocatePinned(size_t bytes);

// Gives the driver what the pool does not use.
void TrimPool();

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_MEMORY_H_

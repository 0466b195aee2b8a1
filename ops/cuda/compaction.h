// Lists the positions at which an array of bools is true, for operators whose
// data decides the size of an output.

#ifndef TENON_OPS_CUDA_COMPACTION_H_
#define TENON_OPS_CUDA_COMPACTION_H_

#include <cstddef>
#include <cstdint>

#include "ops/cuda/positions.h"
#include "runtime/kernel.h"

namespace tenon::cuda {

size_t MarkedScratchBytes(int64_t count);

// The positions rise, and lie in `scratch`. It waits for the stream, so it is
// not for a step that may be replayed.
Result<Positions> ListMarked(const bool* marks, int64_t count,
                             std::byte* scratch, const KernelCall& call);

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_COMPACTION_H_

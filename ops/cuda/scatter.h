// Writes or combines slices at positions that have been checked.

#ifndef TENON_OPS_CUDA_SCATTER_H_
#define TENON_OPS_CUDA_SCATTER_H_

#include "ops/cuda/positions.h"
#include "ops/shared/scatter_reduction.h"
#include "runtime/kernel.h"

namespace tenon::cuda {

// The call's inputs are the data, the indices and the updates, which have a
// slice for each position. Those for one position apply in any order. The
// output may be the memory of the data.
template <typename T>
Status Scatter(const KernelCall& call, Positions positions,
               ScatterReduction reduction);

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_SCATTER_H_

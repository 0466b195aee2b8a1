// Writes or combines slices at positions that have been checked.

#ifndef TENON_OPS_CUDA_SCATTER_H_
#define TENON_OPS_CUDA_SCATTER_H_

#include <bit>
#include <cstddef>
#include <cstdint>

#include "ops/core/kernel.h"
#include "ops/cuda/positions.h"
#include "ops/shared/scatter_reduction.h"
#include "ops/shared/sort_key.h"

namespace tenon::cuda {

// The base of a scatter's kernel. It sorts the positions, after them in scratch
// space.
template <typename O>
struct ScatterKernel {
  using Plan = IndexedKernel::Plan;

  Result<Plan> Reshape(const Call<O>& call) const {
    TENON_ASSIGN(Plan plan, IndexedKernel().Reshape(call));
    const size_t most_positions = plan.scratch_bytes / sizeof(int64_t);
    plan.scratch_bytes += std::bit_ceil(most_positions) * sizeof(KeyedIndex);
    return plan;
  }
};

// The call's inputs are the data, the indices and the updates, which have a
// slice for each position. Those for one position apply in their order, as on
// the CPU. The output may be the memory of the data.
template <typename T>
Status Scatter(const KernelCall& call, Positions positions,
               ScatterReduction reduction);

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_SCATTER_H_

// Writes or combines slices at positions that have been checked.

#ifndef TENON_OPS_CUDA_SCATTER_H_
#define TENON_OPS_CUDA_SCATTER_H_

#include "ops/core/kernel.h"
#include "ops/cuda/positions.h"
#include "ops/shared/scatter_reduction.h"

namespace tenon::cuda {

// The base of a scatter's kernel. A reduction of 16-bit floats is made in
// float32, after the positions in scratch space.
template <typename O>
struct ScatterKernel {
  using Plan = IndexedKernel::Plan;

  Result<Plan> Reshape(const Call<O>& call) const {
    TENON_ASSIGN(Plan plan, IndexedKernel().Reshape(call));
    if (call.op.reduction != O::Reduction::kNone &&
        IsNarrowFloat(call.in.data.type()))
      plan.scratch_bytes += call.in.data.size() * sizeof(float);
    return plan;
  }
};

// The call's inputs are the data, the indices and the updates, which have a
// slice for each position. Those for one position apply in any order. The
// output may be the memory of the data.
template <typename T>
Status Scatter(const KernelCall& call, Positions positions,
               ScatterReduction reduction);

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_SCATTER_H_

#include "ops/core/kernel.h"
#include "ops/cuda/standardize.h"
#include "ops/norm/group_normalization_kernel.h"
#include "ops/norm/group_normalization_op.h"

namespace tenon::ops {

template <typename T>
struct GroupNormalizationCuda : GroupNormalizationKernel<cuda::Standardizer> {
  Status Run(const Call<GroupNormalizationOp>& call, const Plan& plan) const {
    return plan.NormalizeGroups<T>(
        call, call.in.scale, call.in.bias,
        /*group_size=*/call.in.scale.size() / call.op.num_groups,
        call.op.epsilon);
  }
};

}  // namespace tenon::ops

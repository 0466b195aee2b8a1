#include "ops/core/kernel.h"
#include "ops/cuda/standardize.h"
#include "ops/norm/instance_normalization_kernel.h"
#include "ops/norm/instance_normalization_op.h"

namespace tenon::ops {

template <typename T>
struct InstanceNormalizationCuda
    : InstanceNormalizationKernel<cuda::Standardizer> {
  Status Run(const Call<InstanceNormalizationOp>& call,
             const Plan& plan) const {
    return plan.NormalizeGroups<T>(call, call.in.scale, call.in.b,
                                   /*group_size=*/1, call.op.epsilon);
  }
};

}  // namespace tenon::ops

#include <cstdint>

#include "ops/core/kernel.h"
#include "ops/norm/cpu_standardizer.h"
#include "ops/norm/group_normalization_kernel.h"
#include "ops/norm/group_normalization_op.h"

namespace tenon::ops {

template <typename T>
struct GroupNormalizationCpu : GroupNormalizationKernel<Standardizer> {
  Status Run(const Call<GroupNormalizationOp>& call, const Plan& plan) const {
    const int64_t channels = call.in.scale.size();
    const int64_t group_size = channels / call.op.num_groups;
    const cpu::Moments* moments = plan.Measure<T>(call);
    plan.Rescale<T>(call, [&](int64_t plane) {
      const int64_t channel = plane % channels;
      return Standardizing(moments[plane / group_size], call.op.epsilon,
                           call.in.scale.data<T>()[channel],
                           call.in.bias.data<T>()[channel]);
    });
    return Ok();
  }
};

}  // namespace tenon::ops

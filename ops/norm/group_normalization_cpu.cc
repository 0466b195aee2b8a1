#include <cstdint>

#include "ops/core/kernel.h"
#include "ops/norm/cpu_standardizer.h"
#include "ops/norm/group_normalization_op.h"

namespace tenon::ops {

template <typename T>
struct GroupNormalizationCpu {
  using Plan = Standardizer;

  Result<Plan> Reshape(const Call<GroupNormalizationOp>& call) const {
    const auto [items, channels, positions] = SplitAt(call.in.x.shape(), 1);
    const int64_t groups = items * call.op.num_groups;
    const int64_t group_size = channels / call.op.num_groups;
    return Plan({groups, group_size, positions}, {1, 2},
                {groups, group_size, 1});
  }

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

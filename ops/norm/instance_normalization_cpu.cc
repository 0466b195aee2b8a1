#include <cstdint>

#include "ops/core/kernel.h"
#include "ops/norm/cpu_standardizer.h"
#include "ops/norm/instance_normalization_kernel.h"
#include "ops/norm/instance_normalization_op.h"

namespace tenon::ops {

template <typename T>
struct InstanceNormalizationCpu : InstanceNormalizationKernel<Standardizer> {
  Status Run(const Call<InstanceNormalizationOp>& call,
             const Plan& plan) const {
    const int64_t channels = call.in.scale.size();
    const cpu::Moments* moments = plan.Measure<T>(call);
    plan.Rescale<T>(call, [&](int64_t plane) {
      const int64_t channel = plane % channels;
      return Standardizing(moments[plane], call.op.epsilon,
                           call.in.scale.data<T>()[channel],
                           call.in.b.data<T>()[channel]);
    });
    return Ok();
  }
};

}  // namespace tenon::ops

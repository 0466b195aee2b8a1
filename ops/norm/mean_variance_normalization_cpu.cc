#include <cmath>
#include <cstdint>

#include "ops/core/kernel.h"
#include "ops/norm/cpu_standardizer.h"
#include "ops/norm/mean_variance_normalization_kernel.h"
#include "ops/norm/mean_variance_normalization_op.h"

namespace tenon::ops {

template <typename T>
struct MeanVarianceNormalizationCpu
    : MeanVarianceNormalizationKernel<Standardizer> {
  Status Run(const Call<MeanVarianceNormalizationOp>& call,
             const Plan& plan) const {
    const cpu::Moments* moments = plan.Measure<T>(call);
    plan.Rescale<T>(call, [&](int64_t index) {
      const auto [mean, variance] = moments[index];
      return cpu::Coefficients{mean,
                               1 / (std::sqrt(variance) + call.op.epsilon), 0};
    });
    return Ok();
  }
};

}  // namespace tenon::ops

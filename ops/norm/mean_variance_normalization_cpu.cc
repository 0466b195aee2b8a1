#include <cmath>
#include <cstdint>

#include "ops/core/kernel.h"
#include "ops/norm/cpu_standardizer.h"
#include "ops/norm/mean_variance_normalization_op.h"

namespace tenon::ops {

template <typename T>
struct MeanVarianceNormalizationCpu {
  using Plan = Standardizer;

  static constexpr double kEpsilon = 1e-9F;

  Result<Plan> Reshape(const Call<MeanVarianceNormalizationOp>& call) const {
    const Shape& shape = call.in.x.shape();
    TENON_ASSIGN(const SmallVector<bool> listed,
                 MarkAxes(call.op.axes, shape.size()));
    Shape pooled;
    Shape kept = shape;
    for (size_t axis = 0; axis < shape.size(); ++axis) {
      if (!listed[axis] && !call.op.axes.empty()) continue;
      pooled.push_back(axis);
      kept[axis] = 1;
    }
    return Plan(shape, pooled, kept);
  }

  Status Run(const Call<MeanVarianceNormalizationOp>& call,
             const Plan& plan) const {
    const cpu::Moments* moments = plan.Measure<T>(call);
    plan.Rescale<T>(call, [&](int64_t index) {
      const auto [mean, variance] = moments[index];
      return cpu::Coefficients{mean, 1 / (std::sqrt(variance) + kEpsilon), 0};
    });
    return Ok();
  }
};

}  // namespace tenon::ops

#include "ops/core/kernel.h"
#include "ops/cuda/standardize.h"
#include "ops/norm/mean_variance_normalization_kernel.h"
#include "ops/norm/mean_variance_normalization_op.h"

namespace tenon::ops {

template <typename T>
struct MeanVarianceNormalizationCuda
    : MeanVarianceNormalizationKernel<cuda::Standardizer> {
  Status Run(const Call<MeanVarianceNormalizationOp>& call,
             const Plan& plan) const {
    TENON_TRY(plan.Measure<T>(call));
    const double *const means = plan.means.In(call.scratch),
                        *const variances = plan.variances.In(call.scratch);
    const double epsilon = call.op.epsilon;
    return plan.Rescale<T>(call, [=] __device__(int64_t i) {
      return cuda::Coefficients{means[i],
                                1 / (std::sqrt(variances[i]) + epsilon), 0};
    });
  }
};

}  // namespace tenon::ops

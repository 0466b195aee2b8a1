#include "ops/core/kernel.h"
#include "ops/cuda/any_array.h"
#include "ops/cuda/standardize.h"
#include "ops/norm/batch_normalization_kernel.h"
#include "ops/norm/batch_normalization_op.h"

namespace tenon::ops {

template <typename T>
struct BatchNormalizationCuda : BatchNormalizationKernel<cuda::Standardizer> {
  Status Run(const Call<BatchNormalizationOp>& call, const Plan& plan) const {
    const double *const means = plan.means.In(call.scratch),
                        *const variances = plan.variances.In(call.scratch);
    const auto given_means = cuda::AnyArray::Of(&call.in.input_mean),
               given_variances = cuda::AnyArray::Of(&call.in.input_var);
    const auto scale = cuda::AnyArray::Of(&call.in.scale),
               bias = cuda::AnyArray::Of(&call.in.b);
    const auto running_means = cuda::AnyFloats::Of(call.out.running_mean),
               running_variances = cuda::AnyFloats::Of(call.out.running_var);
    const bool trains = call.op.training_mode;
    const double momentum = call.op.momentum, epsilon = call.op.epsilon;
    if (trains) TENON_TRY(plan.Measure<T>(call));
    return plan.Rescale<T>(call, [=] __device__(int64_t channel) {
      const auto moment = [&](cuda::AnyArray given, const double* batch,
                              cuda::AnyFloats running) {
        if (!trains) return given.Read<double>(channel);
        // With no momentum, not even a NaN among the given values may show.
        const double kept =
            momentum == 0 ? 0 : given.Read<double>(channel) * momentum;
        running.Write(channel, kept + batch[channel] * (1 - momentum));
        return batch[channel];
      };
      return cuda::Coefficients::Standardizing(
          moment(given_means, means, running_means),
          moment(given_variances, variances, running_variances), epsilon,
          scale.Read<double>(channel), bias.Read<double>(channel));
    });
  }
};

}  // namespace tenon::ops

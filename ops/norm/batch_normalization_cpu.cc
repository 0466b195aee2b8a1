#include <cstdint>

#include "ops/core/kernel.h"
#include "ops/norm/batch_normalization_kernel.h"
#include "ops/norm/batch_normalization_op.h"
#include "ops/norm/cpu_standardizer.h"

namespace tenon::ops {
namespace {

// The vectors beside X are float32 or float64, whichever X is.
double Read(const Tensor& vector, int64_t index) {
  return vector.type() == ElementType::kFloat32 ? vector.data<float>()[index]
                                                : vector.data<double>()[index];
}

void Write(Tensor& vector, int64_t index, double value) {
  if (vector.type() == ElementType::kFloat32) {
    vector.mutable_data<float>()[index] = static_cast<float>(value);
  } else {
    vector.mutable_data<double>()[index] = value;
  }
}

void Blend(const Tensor& given, const cpu::Moments* batch,
           double cpu::Moments::* moment, double momentum, Tensor* running) {
  if (running == nullptr) return;
  for (int64_t channel = 0; channel < given.size(); ++channel) {
    // With no momentum, not even a NaN among the given values may show.
    const double kept = momentum == 0 ? 0 : Read(given, channel) * momentum;
    Write(*running, channel, kept + batch[channel].*moment * (1 - momentum));
  }
}

}  // namespace

template <typename T>
struct BatchNormalizationCpu : BatchNormalizationKernel<Standardizer> {
  Status Run(const Call<BatchNormalizationOp>& call, const Plan& plan) const {
    const cpu::Moments* batch = nullptr;
    if (call.op.training_mode) {
      batch = plan.Measure<T>(call);
      Blend(call.in.input_mean, batch, &cpu::Moments::mean, call.op.momentum,
            call.out.running_mean);
      Blend(call.in.input_var, batch, &cpu::Moments::variance, call.op.momentum,
            call.out.running_var);
    }
    plan.Rescale<T>(call, [&](int64_t channel) {
      const cpu::Moments given = {Read(call.in.input_mean, channel),
                                  Read(call.in.input_var, channel)};
      return Standardizing(batch != nullptr ? batch[channel] : given,
                           call.op.epsilon, Read(call.in.scale, channel),
                           Read(call.in.b, channel));
    });
    return Ok();
  }
};

}  // namespace tenon::ops

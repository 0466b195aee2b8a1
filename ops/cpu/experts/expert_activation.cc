#include "ops/cpu/experts/expert_activation.h"

#include "ops/cpu/elementwise/unary.h"
#include "ops/cpu/wide_loop.h"
#include "ops/shared/activations.h"
#include "ops/shared/epilogue.h"

namespace tenon::cpu {
namespace {

constexpr float kInfinity = std::numeric_limits<float>::infinity();

void ApplyFunction(const ExpertActivation& activation,
                   const FloatBlock& block) {
  switch (activation.function) {
    case ExpertActivation::Function::kIdentity:
      return;
    case ExpertActivation::Function::kRelu:
      return Relu(block);
    case ExpertActivation::Function::kSquaredRelu:
      Relu(block);
      return block.Map([](float x) { return x * x; });
    case ExpertActivation::Function::kGeluTanh:
      return GeluTanh(block);
    case ExpertActivation::Function::kSwish:
      return Swish(block, activation.alpha);
  }
}

// The loops are only vectorised if the step is a constant.
template <int64_t kStep>
void ApplyWithStep(const ExpertActivation& activation, const float* x,
                   const float* up, int64_t count, float* y) {
  const float limit = activation.limit, beta = activation.beta;
  const float before = activation.limits_result ? kInfinity : limit;
  const float after = activation.limits_result ? limit : kInfinity;
  RunWide([=] {
    for (int64_t j = 0; j < count; ++j)
      y[j] = scalar::Clamp(x[j * kStep], -kInfinity, before);
  });
  ApplyFunction(activation, {y, 1, count, count});
  if (up == nullptr) return;
  RunWide([=] {
    for (int64_t j = 0; j < count; ++j)
      y[j] = scalar::Clamp(y[j], -kInfinity, after) *
             (scalar::Clamp(up[j * kStep], -limit, limit) + beta);
  });
}

}  // namespace

void ExpertActivation::Apply(const float* x, const float* up, int64_t step,
                             int64_t count, float* y) const {
  if (step == 2) return ApplyWithStep<2>(*this, x, up, count, y);
  ApplyWithStep<1>(*this, x, up, count, y);
}

}  // namespace tenon::cpu

#include "ops/recurrent/cpu_activation.h"

#include "ops/cpu/elementwise/unary.h"
#include "ops/shared/activations.h"

namespace tenon::ops {

void ApplyActivation(const GateActivation& activation, std::span<float> values,
                     ThreadPool& pool) {
  using Kind = GateActivation::Kind;
  // No store can alias this copy, so the loops need not read it again.
  const GateActivation function = activation;
  float* const data = values.data();
  switch (function.kind) {
    case Kind::kTanh:
      return cpu::Tanh({data, data, std::ssize(values), pool});
    case Kind::kSigmoid:
      return cpu::Sigmoid({data, data, std::ssize(values), pool});
    case Kind::kScaledTanh:
      for (float& x : values) x *= function.beta;
      cpu::Tanh({data, data, std::ssize(values), pool});
      for (float& x : values) x *= function.alpha;
      return;
    // Loops that know their function are vectorised.
    case Kind::kRelu:
      for (float& x : values) x = GateActivation{Kind::kRelu}(x);
      return;
    case Kind::kHardSigmoid:
      for (float& x : values)
        x = scalar::HardSigmoid(x, function.alpha, function.beta);
      return;
    default:
      for (float& x : values) x = function(x);
  }
}

void ApplyActivation(const GateActivation& activation, std::span<double> values,
                     ThreadPool& /*pool*/) {
  for (double& x : values) x = activation(x);
}

}  // namespace tenon::ops

#include "ops/recurrent/cpu_activation.h"

#include <cmath>

#include "ops/cpu/elementwise/unary.h"
#include "ops/shared/activations.h"

namespace tenon::ops {
namespace {

using Kind = GateActivation::Kind;

void Tanh(std::span<float> values, ThreadPool& pool) {
  cpu::Tanh(values.data(), values.data(), std::ssize(values), pool);
}

void Tanh(std::span<double> values, ThreadPool& /*pool*/) {
  for (double& x : values) x = std::tanh(x);
}

void Sigmoid(std::span<float> values, ThreadPool& pool) {
  cpu::Sigmoid(values.data(), values.data(), std::ssize(values), pool);
}

void Sigmoid(std::span<double> values, ThreadPool& /*pool*/) {
  for (double& x : values) x = scalar::Sigmoid(x);
}

template <typename T>
void Apply(const GateActivation& activation, std::span<T> values,
           ThreadPool& pool) {
  const float alpha = activation.alpha;
  const float beta = activation.beta;
  const auto map = [values](auto function) {
    for (T& x : values) x = function(x);
  };
  switch (activation.kind) {
    case Kind::kRelu:
      return map([](T x) { return x < 0 ? 0 : x; });
    case Kind::kTanh:
      return Tanh(values, pool);
    case Kind::kSigmoid:
      return Sigmoid(values, pool);
    case Kind::kAffine:
      return map([=](T x) { return alpha * x + beta; });
    case Kind::kLeakyRelu:
      return map([=](T x) { return scalar::LeakyRelu(x, alpha); });
    case Kind::kThresholdedRelu:
      return map([=](T x) { return x >= alpha ? x : 0; });
    case Kind::kScaledTanh:
      map([=](T x) { return beta * x; });
      Tanh(values, pool);
      return map([=](T x) { return alpha * x; });
    case Kind::kHardSigmoid:
      return map([=](T x) { return scalar::HardSigmoid(x, alpha, beta); });
    case Kind::kElu:
      return map([=](T x) { return scalar::Elu(x, alpha); });
    case Kind::kSoftsign:
      return map([](T x) { return x / (1 + std::abs(x)); });
    case Kind::kSoftplus:
      return map(scalar::Softplus<T>);
  }
}

}  // namespace

void ApplyActivation(const GateActivation& activation, std::span<float> values,
                     ThreadPool& pool) {
  Apply(activation, values, pool);
}

void ApplyActivation(const GateActivation& activation, std::span<double> values,
                     ThreadPool& pool) {
  Apply(activation, values, pool);
}

}  // namespace tenon::ops

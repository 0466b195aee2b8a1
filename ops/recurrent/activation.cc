#include "ops/recurrent/activation.h"

#include <algorithm>
#include <optional>

namespace tenon::ops {
namespace {

using Kind = GateActivation::Kind;

struct Function {
  std::string_view name;
  Kind kind;
  // The defaults of the parameters that it takes.
  std::optional<float> alpha;
  std::optional<float> beta;
};

constexpr Function kFunctions[] = {
    {"Relu", Kind::kRelu},
    {"Tanh", Kind::kTanh},
    {"Sigmoid", Kind::kSigmoid},
    {"Affine", Kind::kAffine, 1, 0},
    {"LeakyRelu", Kind::kLeakyRelu, 0.01F},
    {"ThresholdedRelu", Kind::kThresholdedRelu, 1},
    {"ScaledTanh", Kind::kScaledTanh, 1, 1},
    {"HardSigmoid", Kind::kHardSigmoid, 0.2F, 0.5F},
    {"Elu", Kind::kElu, 1},
    {"Softsign", Kind::kSoftsign},
    {"Softplus", Kind::kSoftplus},
};

const Function* FindFunction(std::string_view name) {
  const auto lower = [](char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
  };
  for (const Function& function : kFunctions) {
    if (std::ranges::equal(function.name, name, {}, lower, lower)) {
      return &function;
    }
  }
  return nullptr;
}

float TakeParameter(std::optional<float> by_default,
                    std::span<const float>& given) {
  if (!by_default || given.empty()) return by_default.value_or(0);
  const float parameter = given.front();
  given = given.subspan(1);
  return parameter;
}

}  // namespace

Result<SmallVector<GateActivation>> ParseActivations(
    std::span<const std::string_view> names, std::span<const float> alphas,
    std::span<const float> betas) {
  SmallVector<GateActivation> activations;
  for (const std::string_view name : names) {
    const Function* function = FindFunction(name);
    if (function == nullptr) {
      return Invalid("\"", name, "\" is not an activation");
    }
    activations.push_back({function->kind,
                           TakeParameter(function->alpha, alphas),
                           TakeParameter(function->beta, betas)});
  }
  return activations;
}

}  // namespace tenon::ops

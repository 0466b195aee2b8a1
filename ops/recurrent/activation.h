// The functions that a recurrent layer may apply to its gates.

#ifndef TENON_OPS_RECURRENT_ACTIVATION_H_
#define TENON_OPS_RECURRENT_ACTIVATION_H_

#include <cmath>
#include <cstdint>
#include <span>
#include <string_view>

#include "ops/shared/activations.h"
#include "ops/shared/host_device.h"
#include "runtime/base/small_vector.h"
#include "runtime/base/status.h"

namespace tenon::ops {

struct GateActivation {
  enum class Kind : uint8_t {
    kRelu,
    kTanh,
    kSigmoid,
    kAffine,
    kLeakyRelu,
    kThresholdedRelu,
    kScaledTanh,
    kHardSigmoid,
    kElu,
    kSoftsign,
    kSoftplus,
  };

  // NaN stays NaN, except that ThresholdedRelu makes it 0.
  template <typename T>
  TENON_HOST_DEVICE T operator()(T x) const {
    switch (kind) {
      case Kind::kRelu:
        return x < 0 ? 0 : x;
      case Kind::kTanh:
        return std::tanh(x);
      case Kind::kSigmoid:
        return scalar::Sigmoid(x);
      case Kind::kAffine:
        return alpha * x + beta;
      case Kind::kLeakyRelu:
        return scalar::LeakyRelu(x, alpha);
      case Kind::kThresholdedRelu:
        return x >= alpha ? x : 0;
      case Kind::kScaledTanh:
        return alpha * std::tanh(beta * x);
      case Kind::kHardSigmoid:
        return scalar::HardSigmoid(x, alpha, beta);
      case Kind::kElu:
        return scalar::Elu(x, alpha);
      case Kind::kSoftsign:
        return x / (1 + std::abs(x));
      default:
        return scalar::Softplus(x);
    }
  }

  Kind kind;
  float alpha;
  float beta;
};

// Each function that takes an alpha or a beta takes the next in the list, or
// its default once the list runs out. Names may be in any case.
Result<SmallVector<GateActivation>> ParseActivations(
    std::span<const std::string_view> names, std::span<const float> alphas,
    std::span<const float> betas);

}  // namespace tenon::ops

#endif  // TENON_OPS_RECURRENT_ACTIVATION_H_

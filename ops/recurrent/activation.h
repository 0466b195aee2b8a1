// The functions that a recurrent layer may apply to its gates.

#ifndef TENON_OPS_RECURRENT_ACTIVATION_H_
#define TENON_OPS_RECURRENT_ACTIVATION_H_

#include <cstdint>
#include <span>
#include <string_view>

#include "runtime/small_vector.h"
#include "runtime/status.h"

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

// The three dense layers of the experts in MoE and QMoE.

#ifndef TENON_OPS_CONTRIB_EXPERT_LAYERS_H_
#define TENON_OPS_CONTRIB_EXPERT_LAYERS_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace tenon::ops {

inline constexpr size_t kFc1 = 0, kFc2 = 1, kFc3 = 2;

// The operands of one layer of all experts. `V` is a Fact or a Tensor, and
// those that a node leaves out are null.
template <typename V>
struct ExpertLayer {
  int64_t weights_per_element() const { return bits == 0 ? 1 : 8 / bits; }

  std::string_view name;
  const V* weights;
  const V* bias;
  const V* scales = nullptr;
  const V* zero_points = nullptr;
  int64_t bits = 0;  // Of a code. It is 0 for floats.
};

template <typename V, typename O, typename Inputs>
std::array<ExpertLayer<V>, 3> ExpertLayersOf(const O& op, const Inputs& in) {
  const auto* const fc3 = in.fc3_experts_weights;
  if constexpr (requires { in.fc1_scales; }) {
    const auto bits = [&](std::optional<int64_t> own) {
      return own.value_or(op.expert_weight_bits);
    };
    return {
        {{"fc1", &in.fc1_experts_weights, in.fc1_experts_bias, &in.fc1_scales,
          in.fc1_zero_points, bits(op.fc1_expert_weight_bits)},
         {"fc2", &in.fc2_experts_weights, in.fc2_experts_bias, &in.fc2_scales,
          in.fc2_zero_points, bits(op.fc2_expert_weight_bits)},
         {"fc3", fc3, in.fc3_experts_bias, in.fc3_scales, in.fc3_zero_points,
          bits(op.fc3_expert_weight_bits)}}};
  } else {
    return {{{"fc1", &in.fc1_experts_weights, in.fc1_experts_bias},
             {"fc2", &in.fc2_experts_weights, in.fc2_experts_bias},
             {"fc3", fc3, in.fc3_experts_bias}}};
  }
}

template <typename O>
bool NeedsGate(const O& op) {
  return op.activation_type == O::ActivationType::kSwiglu ||
         op.activation_type == O::ActivationType::kGeglu;
}

// Whether fc1 computes both factors of the gate.
template <typename O>
bool HasFusedGate(const O& op) {
  return NeedsGate(op) && op.swiglu_fusion != 0;
}

}  // namespace tenon::ops

#endif  // TENON_OPS_CONTRIB_EXPERT_LAYERS_H_

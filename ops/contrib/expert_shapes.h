// What the relations of MoE and QMoE share. They run at any rank, so that
// constant weights are checked before they are packed.

#ifndef TENON_OPS_CONTRIB_EXPERT_SHAPES_H_
#define TENON_OPS_CONTRIB_EXPERT_SHAPES_H_

#include <string_view>

#include "ops/contrib/expert_layers.h"
#include "ops/core/definition.h"
#include "ops/core/expected_shape.h"

namespace tenon::ops {

// The length of the rows that the layer takes.
inline Dim InputsOf(const ExpertLayer<Fact>& layer) {
  return layer.weights->dims()[2] * layer.weights_per_element();
}

inline Status CheckExpertLayer(const ExpertLayer<Fact>& layer, Dim experts,
                               Dim outputs, Dim inputs) {
  if (layer.weights == nullptr || !layer.weights->shape) return Ok();
  const Dims& shape = layer.weights->dims();
  if (!MayBeEqual(Dims{shape[0], shape[1], InputsOf(layer)},
                  Dims{experts, outputs, inputs}))
    return Invalid("the weights of ", layer.name, " must be of ", experts,
                   " experts, each with ", outputs, " rows of ", inputs,
                   " weights, but their shape is ", shape);
  return ExpectShapeIfKnown("bias", layer.bias, {experts, outputs})
      .At(layer.name);
}

template <typename O>
Status CheckExpertAttributes(const O& op, const ExpertLayer<Fact>& fc3) {
  if (op.use_sparse_mixer && op.k != 2)
    return Invalid("use_sparse_mixer needs a k of 2, not ", op.k);
  if (op.swiglu_limit && !(*op.swiglu_limit >= 0))
    return Invalid("swiglu_limit must not be negative");
  if (fc3.weights != nullptr && HasFusedGate(op))
    return Invalid("with swiglu_fusion, there must be no fc3");
  if (fc3.weights != nullptr) return Ok();
  if (NeedsGate(op) && !HasFusedGate(op))
    return Invalid("this activation_type needs fc3 or swiglu_fusion");
  if (fc3.bias != nullptr || fc3.scales != nullptr ||
      fc3.zero_points != nullptr)
    return Invalid("fc3 has other inputs, but no weights");
  return Ok();
}

template <typename O>
Status InferExperts(const Infer<O>& node) {
  const O& op = node.op;
  const auto [fc1, fc2, fc3] = ExpertLayersOf<Fact>(op, node.in);
  TENON_TRY(CheckExpertAttributes(op, fc3));
  for (const ExpertLayer<Fact>& layer : {fc1, fc2, fc3}) {
    if (layer.weights != nullptr && layer.weights->shape &&
        layer.weights->size() == 0)
      return Invalid("the weights of ", layer.name, " must not be empty");
  }
  const Fact& input = node.in.input;
  node.out.output.shape = input.shape;
  if (!input.shape || !fc2.weights->shape) return Ok();
  const Dims& x = input.dims();
  const Dim experts = fc2.weights->dims()[0], hidden = x.back(),
            inner = InputsOf(fc2);
  if (experts.is_number() && op.k > experts.number())
    return Invalid("k is ", op.k, ", but there are only ", experts, " experts");
  TENON_TRY(CheckExpertLayer(fc2, experts, hidden, inner));
  TENON_TRY(CheckExpertLayer(fc1, experts, inner * (HasFusedGate(op) ? 2 : 1),
                             hidden));
  TENON_TRY(CheckExpertLayer(fc3, experts, inner, hidden));
  const Dims routing = {Product(x.slice(0, x.size() - 1)), experts};
  if constexpr (requires { node.in.router_weights; }) {
    TENON_TRY(
        ExpectShapeIfKnown("router_weights", node.in.router_weights, routing));
  }
  return ExpectShapeIfKnown("router_probs", &node.in.router_probs, routing);
}

}  // namespace tenon::ops

#endif  // TENON_OPS_CONTRIB_EXPERT_SHAPES_H_

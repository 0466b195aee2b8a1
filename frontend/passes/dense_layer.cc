#include "frontend/passes/dense_layer.h"

#include <algorithm>
#include "ops/fused/channel_last_conv_op.h"
#include "ops/fused/linear_op.h"

namespace tenon::passes {

std::optional<DenseLayer> DenseLayer::Of(const ir::Node& node,
                                         const Rewriter& rewriter) {
  const auto* conv = node.op.As<ops::ChannelLastConvOp>();
  if (conv == nullptr && !node.op.Is<ops::LinearOp>()) return std::nullopt;
  const std::optional<Tensor>& w = rewriter.fact(node.inputs[1]).constant;
  // With no shape for the output, the relation may not have checked the node.
  if (!w || w->type() == ElementType::kFloat64 || w->size() == 0 ||
      !rewriter.fact(node.outputs[0]).shape)
    return std::nullopt;
  DenseLayer layer = {node.inputs[0], node.inputs[1], node.input(2),
                      node.input(3), w->type() != ElementType::kFloat32};
  const Attributes given = node.op.attributes();
  for (const char* name : {"transposed", "activation", "min", "max", "slope"}) {
    if (const AttributeValue* value = given.Find(name))
      layer.attributes.Set(name, *value);
  }
  if (conv != nullptr) {
    if (conv->group != 1 || Product(w->shape().slice(2)) != 1 ||
        std::ranges::any_of(conv->strides,
                            [](int64_t stride) { return stride != 1; }) ||
        std::ranges::any_of(conv->pads, [](int64_t pad) { return pad != 0; }))
      return std::nullopt;
    layer.attributes.Set("transposed", int64_t{1});
  }
  layer.columns = w->shape()[layer.is_transposed() ? 0 : 1];
  return layer;
}

ValueId DenseLayer::Weights(Rewriter& rewriter) const {
  const Tensor& w = *rewriter.fact(weights).constant;
  return w.rank() == 2
             ? weights
             : rewriter.Constant(w.Reshaped({w.shape()[0], w.shape()[1]}));
}

}  // namespace tenon::passes

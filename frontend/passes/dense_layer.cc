#include "frontend/passes/dense_layer.h"

#include <algorithm>

#include "ops/fused/channel_last_conv_op.h"

namespace tenon::passes {
namespace {

using ops::ChannelLastConvOp;
using ops::LinearOp;

bool IsPointwise(const ChannelLastConvOp& op, const Tensor& w) {
  return op.group == 1 && Product(w.shape().slice(2)) == 1 &&
         w.type() != ElementType::kFloat64 &&
         std::ranges::all_of(op.window.strides,
                             [](int64_t stride) { return stride == 1; }) &&
         std::ranges::all_of(op.window.pads,
                             [](int64_t pad) { return pad == 0; });
}

size_t CountBranches(const InputIds<LinearOp>& in) {
  return std::ranges::count_if(ops::BranchesOf(in), [](const auto& branch) {
    return *branch.w != kNoValue;
  });
}

}  // namespace

std::optional<DenseLayer> DenseLayer::PerhapsGated(const ir::Node& node,
                                                   const Rewriter& rewriter) {
  DenseLayer layer;
  const auto* conv = node.op.As<ChannelLastConvOp>();
  if (conv != nullptr) {
    const auto in = InputIds<ChannelLastConvOp>::Of(node.inputs);
    layer = {{.transposed = true, .activation = conv->activation},
             {.x = in.x, .w = in.w, .b = in.b, .residual = in.residual}};
  } else if (const auto* linear = node.op.As<LinearOp>()) {
    layer = {*linear, InputIds<LinearOp>::Of(node.inputs)};
  } else {
    return std::nullopt;
  }
  const std::optional<Tensor>& w = rewriter.fact(layer.in.w).constant;
  // With no shape for the output, the relation may not have checked the node.
  if (!w || w->size() == 0 || !rewriter.fact(node.outputs[0]).shape ||
      (conv != nullptr && !IsPointwise(*conv, *w)) ||
      (layer.in.w2 != kNoValue && !layer.op.gated))
    return std::nullopt;
  return layer;
}

std::optional<DenseLayer> DenseLayer::Of(const ir::Node& node,
                                         const Rewriter& rewriter) {
  std::optional<DenseLayer> layer = PerhapsGated(node, rewriter);
  if (layer && layer->op.gated) layer.reset();
  return layer;
}

bool DenseLayer::CanJoin(const DenseLayer& other,
                         const Rewriter& rewriter) const {
  const auto agree = [&](ValueId a, ValueId b) {
    return rewriter.fact(a).type == rewriter.fact(b).type;
  };
  const auto agree_if_given = [&](ValueId a, ValueId b) {
    return a == kNoValue || b == kNoValue || agree(a, b);
  };
  LinearOp others = other.op;
  others.activation = op.activation;
  return op == others && in.x == other.in.x && in.x_more == other.in.x_more &&
         in.x_scale == other.in.x_scale &&
         in.x_zero_point == other.in.x_zero_point &&
         other.in.residual == kNoValue && agree(in.w, other.in.w) &&
         agree(in.y_zero_point, other.in.y_zero_point) &&
         (!op.bits || agree(in.w_zero_point, other.in.w_zero_point)) &&
         agree(in.w_scale, other.in.w_scale) &&
         agree_if_given(in.w_zero_point, other.in.w_zero_point) &&
         agree_if_given(in.w2_zero_point, other.in.w_zero_point);
}

void DenseLayer::Join(const DenseLayer& other) {
  const auto from = ops::BranchesOf(other.in)[0].all();
  const auto to = ops::BranchesOf(in)[CountBranches(in)].all();
  for (size_t i = 0; i < from.size(); ++i) *to[i] = *from[i];
}

bool DenseLayer::Suits(const ir::Target& target,
                       const Rewriter& rewriter) const {
  const bool has_floats = IsFloat(rewriter.fact(in.w).type.element);
  return target.backend == ir::kHostBackend ||
         (has_plain_input() &&
          (has_floats || (in.w2 == kNoValue && !op.transposed)));
}

void DenseLayer::FlattenWeights(Rewriter& rewriter) {
  for (const auto& branch : ops::BranchesOf(in)) {
    const std::optional<Tensor>& w = rewriter.fact(*branch.w).constant;
    if (w && w->rank() > 2)
      *branch.w = rewriter.Constant(w->Reshaped(Shape(w->shape().slice(0, 2))));
  }
}

ValueIds DenseLayer::Emit(Rewriter& rewriter) const {
  DenseLayer flat = *this;
  flat.FlattenWeights(rewriter);
  const size_t count = op.gated ? 1 : CountBranches(in);
  ValueIds outputs = rewriter.Emit(op, flat.in, SmallVector<bool>(count, true));
  outputs.resize(count);
  return outputs;
}

}  // namespace tenon::passes

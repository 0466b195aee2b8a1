#include "frontend/passes/byte_quantization.h"

#include <algorithm>
#include <vector>

#include "frontend/passes/constants.h"
#include "ops/quant/dequantize_linear_op.h"
#include "ops/quant/quantize_linear_op.h"

namespace tenon::passes {

std::optional<ByteQuantization> ByteQuantization::Of(const ir::Node* node,
                                                     const Rewriter& rewriter) {
  using enum ElementType;
  if (node == nullptr) return std::nullopt;
  const auto* quantize = node->op.As<ops::QuantizeLinearOp>();
  const auto* dequantize = node->op.As<ops::DequantizeLinearOp>();
  if (quantize != nullptr
          ? quantize->block_size != 0 || quantize->precision != 0
          : dequantize == nullptr || dequantize->block_size != 0) {
    return std::nullopt;
  }
  const Fact& input = rewriter.fact(node->inputs[0]);
  const Fact& output = rewriter.fact(node->outputs[0]);
  const Fact& scale = rewriter.fact(node->inputs[1]);
  const Fact& zero_point =
      node->input(2) != kNoValue ? rewriter.fact(node->inputs[2]) : scale;
  ByteQuantization found = {
      node->inputs[0], node->inputs[1], node->input(2),
      (quantize != nullptr ? output : input).type.element};
  // Products and reciprocals of scales in this range stay far from float32's
  // limits.
  const auto is_moderate = [](double x) { return x >= 0x1p-50 && x <= 0x1p50; };
  if ((found.type != kInt8 && found.type != kUint8) || !input.shape ||
      (quantize != nullptr ? input : output).type.element != kFloat32 ||
      scale.type.element != kFloat32 || !scale.constant ||
      !zero_point.constant || scale.rank() > 1 || zero_point.rank() > 1 ||
      !std::ranges::all_of(*Numbers(scale), is_moderate)) {
    return std::nullopt;
  }
  if (const std::optional<double> sole = SoleNumber(scale)) {
    found.sole_scale = static_cast<float>(*sole);
    if (found.zero_point != kNoValue)
      found.sole_zero_point =
          static_cast<int64_t>(SoleNumber(zero_point).value_or(0));
  } else {
    found.axis = Axis(quantize != nullptr ? quantize->axis : dequantize->axis)
                     .In(input.rank());
  }
  return found;
}

std::optional<ByteQuantization> ByteQuantization::PerTensor(
    const ir::Node* node, const Rewriter& rewriter) {
  const std::optional<ByteQuantization> found = Of(node, rewriter);
  return found && !found->axis ? found : std::nullopt;
}

std::optional<ByteQuantization> ByteQuantization::Dequantizing(
    const ir::Node* node, const Rewriter& rewriter) {
  if (node == nullptr || !node->op.Is<ops::DequantizeLinearOp>())
    return std::nullopt;
  return PerTensor(node, rewriter);
}

}  // namespace tenon::passes

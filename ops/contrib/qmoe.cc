#include <cstdint>

#include "ops/contrib/expert_layers.h"
#include "ops/contrib/expert_shapes.h"
#include "ops/contrib/qmoe_op.h"

namespace tenon::ops {
namespace {

Status CheckExpertFormat(const Infer<QMoEOp>& node) {
  const QMoEOp& op = node.op;
  const auto& in = node.in;
  if (op.quant_type != "int")
    return Unsupported("quant_type must be int, not ", op.quant_type);
  if (op.weights_prepacked == 1)
    return Unsupported(
        "the weights are prepacked for a GPU; build the model for the CPU");
  if (op.block_size > 0 && op.block_size % 16 != 0)
    return Invalid("block_size must be a multiple of 16, not ", op.block_size);
  for (const Fact* scale :
       {in.fc1_global_scale, in.fc2_global_scale, in.fc1_act_scale,
        in.fc2_act_scale, in.fc1_act_block_scale, in.fc2_act_block_scale}) {
    if (scale != nullptr)
      return Invalid("integer weights take no global or activation scales");
  }
  return Ok();
}

Status CheckExpertScales(const ExpertLayer<Fact>& layer, int64_t block_size) {
  if (layer.bits != 2 && layer.bits != 4 && layer.bits != 8)
    return Unsupported("weights must have 2, 4 or 8 bits, not ", layer.bits);
  if (layer.scales == nullptr) return Invalid("the weights need scales");
  if (!layer.weights->shape || !layer.scales->shape) return Ok();
  const Dims& weights = layer.weights->dims();
  const Dim inputs = InputsOf(layer);
  if (!weights[1].is_number() || !inputs.is_number()) return Ok();
  // The last axis of the scales is that of the outputs, or of their blocks.
  Dims shape = {weights[0], weights[1]};
  if (layer.scales->rank() == 3)
    shape.push_back(block_size > 0 ? CeilDiv(inputs.number(), block_size) : 1);
  TENON_TRY(ExpectShapeIfKnown("scales", layer.scales, shape));
  shape.back() = CeilDiv(shape.back().number() * layer.bits, 8);
  return ExpectShapeIfKnown("zero_points", layer.zero_points, shape);
}

}  // namespace

Status InferQMoE(const Infer<QMoEOp>& node) {
  TENON_TRY(CheckExpertFormat(node));
  for (const auto& layer : ExpertLayersOf<Fact>(node.op, node.in)) {
    if (layer.weights == nullptr) continue;
    TENON_TRY(CheckExpertScales(layer, node.op.block_size).At(layer.name));
  }
  return InferExperts(node);
}

}  // namespace tenon::ops

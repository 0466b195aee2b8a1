#include "frontend/passes/make_unsigned.h"

#include <cstdint>

#include "frontend/passes/byte_quantization.h"
#include "frontend/passes/rewrite.h"
#include "ops/quant/dequantize_linear_op.h"
#include "ops/quant/quantize_linear_op.h"

namespace tenon::passes {
namespace {

ValueId EmitUnsigned(const Op& op, ValueId x, const ByteQuantization& of,
                     Rewriter& rewriter) {
  const auto zero_point = static_cast<uint8_t>(of.sole_zero_point + 128);
  return rewriter.Emit(op, {x, rewriter.Constant(Tensor::Scalar(of.sole_scale)),
                            rewriter.Constant(Tensor::Scalar(zero_point))});
}

Replacement ReplaceReaders(const ir::Graph& graph, const ir::Node& node,
                           ir::Builder& builder) {
  if (!node.op.Is<ops::QuantizeLinearOp>()) return {};
  const auto to = ByteQuantization::PerTensor(&node, builder);
  const ir::Value& bytes = graph.value(node.outputs[0]);
  if (!to || to->type != ElementType::kInt8 || bytes.is_output ||
      graph.fact(to->source).constant)
    return {};
  const ValueId shifted =
      EmitUnsigned(ops::QuantizeLinearOp{}, to->source, *to, builder);
  Replacement replacement;
  for (const ir::NodeId id : bytes.users) {
    const ir::Node& reader = graph.node(id);
    const auto from = ByteQuantization::Dequantizing(&reader, builder);
    if (!from) return {};
    replacement.results.push_back(
        EmitUnsigned(ops::DequantizeLinearOp{}, shifted, *from, builder));
    replacement.replaced.push_back(reader.outputs[0]);
  }
  return replacement;
}

}  // namespace

Status MakeUnsigned(ir::Graph& graph, const PassContext& context) {
  if (context.target.backend != ir::kHostBackend) return Ok();
  return RewriteNodes(graph, context, [&](ir::NodeId id, ir::Builder& builder) {
    return ReplaceReaders(graph, graph.node(id), builder);
  });
}

}  // namespace tenon::passes

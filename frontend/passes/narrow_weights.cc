#include "frontend/passes/narrow_weights.h"

#include <cstdint>
#include <span>

#include "frontend/passes/rewrite.h"
#include "ops/cpu/convert/half.h"
#include "ops/fused/linear_branch.h"
#include "ops/fused/linear_op.h"
#include "ops/tensor/cast_op.h"

namespace tenon::passes {
namespace {

// Smaller weights stay in the cache anyway, and would only make a minimal
// program link one more format.
constexpr int64_t kFewestWeightBytes = 128 << 10;

Replacement Narrowed(const ir::Graph& graph, const ir::Node& node,
                     ir::Builder& builder) {
  auto in = InputIds<ops::LinearOp>::Of(node.inputs);
  const ops::WeightFormat format = ops::FormatOf(graph.fact(in.w).type.element);
  if (format == ops::WeightFormat::kIntegers ||
      graph.fact(in.x).type.element != ElementType::kFloat32)
    return {};
  SmallVector<ValueId*> operands;
  SmallVector<std::span<const float>> arrays;
  int64_t bytes = 0;
  for (const auto& branch : ops::BranchesOf(in)) {
    if (*branch.w == kNoValue) break;
    operands.push_back(format == ops::WeightFormat::kFloats ? branch.w
                                                            : branch.w_scale);
    const Fact& floats = graph.fact(*operands.back());
    if (!graph.fact(*branch.w).constant || !floats.constant ||
        floats.type.element != ElementType::kFloat32)
      return {};
    arrays.push_back(floats.constant->values<float>());
    bytes += static_cast<int64_t>(graph.fact(*branch.w).constant->bytes());
  }
  if (bytes < kFewestWeightBytes) return {};
  const ops::CastOp cast = {.to = cpu::NarrowestExactType(arrays)};
  if (cast.to == ElementType::kFloat32) return {};
  for (ValueId* operand : operands) *operand = builder.Emit(cast, {*operand});
  return {builder.EmitInstead(node.op, in)};
}

}  // namespace

Status NarrowWeights(ir::Graph& graph, const PassContext& context) {
  if (context.target.backend != ir::kHostBackend) return Ok();
  return RewriteNodes(graph, context, [&](ir::NodeId id, ir::Builder& builder) {
    const ir::Node& node = graph.node(id);
    return node.op.Is<ops::LinearOp>() ? Narrowed(graph, node, builder)
                                       : Replacement();
  });
}

}  // namespace tenon::passes

#include "frontend/passes/narrow_weights.h"

#include <span>

#include "frontend/passes/rewrite.h"
#include "ops/contrib/moe_op.h"
#include "ops/cpu/convert/half.h"
#include "ops/fused/linear_branch.h"
#include "ops/fused/linear_op.h"
#include "ops/fused/tied_embedding_op.h"
#include "ops/tensor/cast_op.h"
#include "ops/tensor/gather_op.h"

namespace tenon::passes {
namespace {

// Smaller weights stay in the cache anyway, and would only make a minimal
// program link one more format.
constexpr size_t kFewestWeightBytes = 128 << 10;

// A matrix, and the scales of its codes if it has them. Either may be kNoValue.
struct Weights {
  ValueId* matrix;
  ValueId* scales = nullptr;
};

// Casts the floats of all to one 16-bit type, or returns false.
bool Narrow(const SmallVector<Weights>& all, ir::Builder& builder) {
  SmallVector<ValueId*> operands;
  SmallVector<std::span<const float>> arrays;
  size_t bytes = 0;
  for (const auto [matrix, scales] : all) {
    if (*matrix == kNoValue) continue;
    const Fact& w = builder.fact(*matrix);
    const bool has_codes = scales != nullptr && ops::FormatOf(w.type.element) ==
                                                    ops::WeightFormat::kBlocks;
    operands.push_back(has_codes ? scales : matrix);
    const Fact& floats = builder.fact(*operands.back());
    if (!w.constant || !floats.constant ||
        floats.type.element != ElementType::kFloat32)
      return false;
    arrays.push_back(floats.constant->values<float>());
    bytes += w.constant->bytes();
  }
  if (bytes < kFewestWeightBytes) return false;
  const ops::CastOp cast = {.to = cpu::NarrowestExactType(arrays)};
  if (cast.to == ElementType::kFloat32) return false;
  for (ValueId* operand : operands) *operand = builder.Emit(cast, {*operand});
  return true;
}

SmallVector<Weights> WeightsOf(InputIds<ops::LinearOp>& in) {
  return {{&in.w, &in.w_scale}, {&in.w2, &in.w2_scale}, {&in.w3, &in.w3_scale}};
}

SmallVector<Weights> WeightsOf(InputIds<ops::TiedEmbeddingOp>& in) {
  return {{&in.w, &in.w_scale}};
}

SmallVector<Weights> WeightsOf(InputIds<ops::MoEOp>& in) {
  return {{&in.fc1_experts_weights},
          {&in.fc2_experts_weights},
          {&in.fc3_experts_weights}};
}

template <typename O>
Replacement NarrowLayer(const ir::Node& node, ir::Builder& builder) {
  auto in = InputIds<O>::Of(node.inputs);
  if (!Narrow(WeightsOf(in), builder)) return {};
  return {builder.EmitInstead(node.op, in)};
}

// A table that another node reads too would then be held twice.
Replacement NarrowTable(const ir::Graph& graph, const ir::Node& node,
                        ir::Builder& builder) {
  auto in = InputIds<ops::GatherOp>::Of(node.inputs);
  const ir::Value& table = graph.value(in.data);
  if (table.users.size() > 1 || table.is_output ||
      !Narrow({{&in.data}}, builder))
    return {};
  return {{builder.Emit(ops::CastOp{.to = ElementType::kFloat32},
                        {builder.Emit(*node.op.As<ops::GatherOp>(), in)})}};
}

}  // namespace

Status NarrowWeights(ir::Graph& graph, const PassContext& context) {
  if (context.target.backend != ir::kHostBackend) return Ok();
  return RewriteNodes(graph, context, [&](ir::NodeId id, ir::Builder& builder) {
    const ir::Node& node = graph.node(id);
    if (node.op.Is<ops::LinearOp>())
      return NarrowLayer<ops::LinearOp>(node, builder);
    if (node.op.Is<ops::TiedEmbeddingOp>())
      return NarrowLayer<ops::TiedEmbeddingOp>(node, builder);
    if (node.op.Is<ops::MoEOp>()) return NarrowLayer<ops::MoEOp>(node, builder);
    return node.op.Is<ops::GatherOp>() ? NarrowTable(graph, node, builder)
                                       : Replacement();
  });
}

}  // namespace tenon::passes

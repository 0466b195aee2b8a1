#include "frontend/passes/fuse_skip_norms.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "frontend/passes/rewrite.h"
#include "ops/math/add_op.h"
#include "ops/norm/add_layer_normalization_op.h"
#include "ops/norm/layer_normalization_op.h"
#include "ops/norm/rms_normalization_op.h"

namespace tenon::passes {
namespace {

bool IsSum(const ir::Graph& graph, ValueId value) {
  const ir::Node* producer = graph.producer(value);
  return producer != nullptr && producer->op.Is<ops::AddOp>();
}

bool HasOneUse(const ir::Graph& graph, ValueId value) {
  return graph.value(value).users.size() == 1 && !graph.value(value).is_output;
}

// What `norm` becomes, if it can take in the Add before it.
std::optional<ops::AddLayerNormalizationOp> Fused(const ir::Graph& graph,
                                                  const ir::Node& norm) {
  const auto* layer = norm.op.As<ops::LayerNormalizationOp>();
  const auto* rms = norm.op.As<ops::RMSNormalizationOp>();
  if ((layer == nullptr && rms == nullptr) || !IsSum(graph, norm.inputs[0]))
    return std::nullopt;
  const Fact& sum = graph.fact(norm.inputs[0]);
  const ElementType type = sum.type.element;
  // The fused node takes the Add's place, where the weights must be at hand.
  const auto is_weight = [&](ValueId value) {
    return value == kNoValue || (graph.producer(value) == nullptr &&
                                 graph.fact(value).type == sum.type);
  };
  const Axis axis = layer != nullptr ? layer->axis : rms->axis;
  if (!sum.shape || axis.In(sum.rank()) + 1 != sum.rank() ||
      (type != ElementType::kFloat32 && !IsNarrowFloat(type)) ||
      !is_weight(norm.input(1)) || !is_weight(norm.input(2)) ||
      std::any_of(norm.outputs.begin() + 1, norm.outputs.end(),
                  [](ValueId statistic) { return statistic != kNoValue; }))
    return std::nullopt;
  return ops::AddLayerNormalizationOp{
      .epsilon = layer != nullptr ? layer->epsilon : rms->epsilon,
      .subtracts_mean = layer != nullptr};
}

// (x + x_bias) + skip
struct Addends {
  Addends(const ir::Graph& graph, const ir::Node& add)
      : x(add.inputs[0]), skip(add.inputs[1]) {
    const auto is_bias = [&](ValueId value) {
      return graph.fact(value).shape && graph.fact(value).rank() == 1;
    };
    for (int side = 0; side < 2; ++side, std::swap(x, skip)) {
      if (!IsSum(graph, x) || !HasOneUse(graph, x)) continue;
      const ValueIds& inner = graph.producer(x)->inputs;
      if (!is_bias(inner[0]) && !is_bias(inner[1])) continue;
      const size_t bias_at = is_bias(inner[1]) ? 1 : 0;
      x_bias = inner[bias_at];
      x = inner[1 - bias_at];
      return;
    }
  }

  ValueId x;
  ValueId skip;
  ValueId x_bias = kNoValue;
};

Replacement Fuse(const ir::Graph& graph, const ir::Node& norm,
                 ir::Builder& builder) {
  const std::optional<ops::AddLayerNormalizationOp> fused = Fused(graph, norm);
  if (!fused) return {};
  const ValueId sum = norm.inputs[0];
  const ir::NodeId add = *graph.value(sum).producer;
  const Addends addends(graph, graph.node(add));
  const bool keeps_sum = !HasOneUse(graph, sum);
  builder.MoveTo(add);
  const ValueIds results = builder.Emit(
      *fused,
      InputIds<ops::AddLayerNormalizationOp>{.x = addends.x,
                                             .skip = addends.skip,
                                             .scale = norm.input(1),
                                             .b = norm.input(2),
                                             .x_bias = addends.x_bias},
      {true, keeps_sum});
  return {results, keeps_sum ? ValueIds{norm.outputs[0], sum}
                             : ValueIds{norm.outputs[0]}};
}

}  // namespace

Status FuseSkipNorms(ir::Graph& graph, const PassContext& context) {
  if (context.target.backend == ir::kHostBackend) return Ok();
  return RewriteNodes(graph, context, [&](ir::NodeId id, ir::Builder& builder) {
    return Fuse(graph, graph.node(id), builder);
  });
}

}  // namespace tenon::passes

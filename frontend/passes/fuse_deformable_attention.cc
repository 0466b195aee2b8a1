#include "frontend/passes/fuse_deformable_attention.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "frontend/passes/channel_last_sampling.h"
#include "frontend/passes/pattern.h"
#include "ops/math/add_op.h"
#include "ops/reduce/reduce_sum_op.h"
#include "ops/shape/squeeze_op.h"
#include "ops/tensor/concat_op.h"
#include "ops/tensor/slice_op.h"
#include "ops/tensor/transpose_op.h"

namespace tenon::passes {
namespace {

// Samples have the shape [batch, channels, queries, points].
constexpr int64_t kPointAxis = 3;

// What computes the value, perhaps behind views. Null unless each value on the
// way has one reader, and the first three extents of `samples`.
const ir::Node* SourceOf(const ir::Graph& graph, ValueId id,
                         const Dims& samples) {
  while (true) {
    const ir::Value& value = graph.value(id);
    const ir::Node* node = graph.producer(id);
    if (node == nullptr || value.is_output || value.users.size() != 1 ||
        !value.fact.shape || value.fact.rank() <= kPointAxis ||
        !std::ranges::equal(value.fact.dims().slice(0, kPointAxis),
                            samples.slice(0, kPointAxis)))
      return nullptr;
    if (!node->op.behavior().view) return node;
    id = node->inputs[0];
  }
}

struct Level {
  ops::ChannelLastGridSampleOp op;
  ValueId image;
  ValueId grid;
  int64_t points;
};

// Empty unless the samples are the points of such levels, in order.
std::vector<Level> LevelsOf(const ir::Graph& graph, ValueId samples) {
  const Dims& shape = graph.fact(samples).dims();
  const ir::Node* joined = SourceOf(graph, samples, shape);
  const auto* concat =
      joined != nullptr ? joined->op.As<ops::ConcatOp>() : nullptr;
  if (concat != nullptr &&
      concat->axis.In(graph.fact(joined->outputs[0]).rank()) != kPointAxis)
    return {};
  std::vector<Level> levels;
  for (const ValueId part :
       concat != nullptr ? joined->inputs : ValueIds{samples}) {
    const ir::Node* node = SourceOf(graph, part, shape);
    const auto op =
        node != nullptr ? ChannelLastSampling(graph, *node) : std::nullopt;
    if (!op) return {};
    const Dim points = graph.fact(node->outputs[0]).dims()[kPointAxis];
    if (!points.is_number()) return {};
    levels.push_back({*op, node->inputs[0], node->inputs[1], points.number()});
  }
  return levels;
}

ValueId EmitSum(const std::vector<Level>& levels, ValueId weights,
                Rewriter& rewriter) {
  ValueId total = kNoValue;
  int64_t first = 0;
  for (const Level& level : levels) {
    const ValueId own = rewriter.Emit(
        ops::SliceOp{}, {weights, rewriter.Integers({first}),
                         rewriter.Integers({first + level.points}),
                         rewriter.Integers({kPointAxis})});
    first += level.points;
    const ValueId image =
        rewriter.Emit(ops::TransposeOp{{0, 2, 3, 1}}, {level.image});
    const ValueId sum = rewriter.Emit(level.op, {image, level.grid, own});
    total = total == kNoValue ? sum : rewriter.Emit(ops::AddOp{}, {total, sum});
  }
  return rewriter.Emit(
      ops::TransposeOp{{0, 2, 1}},
      {rewriter.Emit(ops::SqueezeOp{}, {total, rewriter.Integers({2})})});
}

}  // namespace

Status FuseDeformableAttention(ir::Graph& graph, const PassContext& context) {
  const Pattern samples = Any(), weights = Any(), axes = AnyConstant();
  const Pattern sum = Is<ops::ReduceSumOp>(samples * weights, axes);
  const auto fuse = [&](const Match& match, Rewriter& rewriter) {
    const std::optional<Dims>& shape = match.fact(samples).shape;
    const std::optional<Shape> summed = KnownIntegers(match.fact(axes));
    if (!shape || shape->size() != 4 ||
        match.op<ops::ReduceSumOp>(sum).keepdims ||
        (summed != Shape{kPointAxis} && summed != Shape{-1}) ||
        match.fact(weights).shape !=
            Dims{(*shape)[0], 1, (*shape)[2], (*shape)[3]})
      return kNoValue;
    const std::vector<Level> levels = LevelsOf(graph, match[samples]);
    return levels.empty() ? kNoValue
                          : EmitSum(levels, match[weights], rewriter);
  };
  return ApplyRules(graph, context, {{sum, fuse}});
}

}  // namespace tenon::passes

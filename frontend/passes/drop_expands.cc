#include "frontend/passes/drop_expands.h"

#include <algorithm>

#include "frontend/passes/pattern.h"
#include "frontend/passes/reshape_to.h"
#include "ops/index/scatter_elements_op.h"
#include "ops/index/scatter_grid_op.h"
#include "ops/index/scatter_nd_op.h"
#include "ops/math/div_op.h"
#include "ops/math/mul_op.h"
#include "ops/tensor/concat_op.h"
#include "ops/tensor/expand_op.h"

namespace tenon::passes {
namespace {

// The gate of a squeeze-and-excite block, or the norm that a vector is divided
// by. Both operators broadcast it themselves.
Rule BroadcastFactor() {
  const Pattern x = Any(), factor = Any();
  const Pattern expanded = Is<ops::ExpandOp>(factor);
  const Pattern result = Either({x * expanded, x / expanded});
  return {result, [=](const Match& match, Rewriter& rewriter) {
            const Fact& full = match.fact(x);
            if (!full.shape || full.shape != match.fact(expanded).shape)
              return kNoValue;
            return rewriter.Emit(match.node(result).op,
                                 {match[x], match[factor]});
          }};
}

// One index for each whole row, as where a detector collects the regions from
// the levels of its pyramid.
Rule ScatterRows(const ir::Graph& graph) {
  const Pattern data = Any(), rows = Any(), updates = Any();
  const Pattern indices = Is<ops::ExpandOp>(rows);
  const Pattern scatter = Is<ops::ScatterElementsOp>(data, indices, updates);
  return {scatter, [=, &graph](const Match& match, Rewriter& rewriter) {
            const auto& op = match.op<ops::ScatterElementsOp>(scatter);
            const Fact &whole = match.fact(data), &listed = match.fact(rows);
            const Fact& expanded = match.fact(indices);
            if (!whole.shape || !listed.shape || !expanded.shape ||
                listed.rank() != whole.rank() ||
                op.axis.In(whole.rank()) != 0 ||
                listed.dims()[0] != expanded.dims()[0] ||
                Product(listed.dims().slice(1)) != 1 ||
                !std::ranges::equal(expanded.dims().slice(1),
                                    whole.dims().slice(1)))
              return kNoValue;
            const ValueId tuples =
                ReshapeTo(graph, rewriter, match[rows], {listed.dims()[0], 1});
            if (tuples == kNoValue) return kNoValue;
            return rewriter.Emit(
                ops::ScatterNDOp{
                    .reduction =
                        static_cast<ops::ScatterNDOp::Reduction>(op.reduction)},
                {match[data], tuples, match[updates]});
          }};
}

// The Expand that gives one column of ScatterND's tuples, or null.
const ir::Node* ExpansionOf(const ir::Graph& graph, ValueId column,
                            const Dims& grid) {
  const ir::Node* view = graph.producer(column);
  if (view == nullptr || !view->op.behavior().view) return nullptr;
  const ir::Node* node = graph.producer(view->inputs[0]);
  const bool fits = node != nullptr && node->op.Is<ops::ExpandOp>() &&
                    graph.fact(view->inputs[0]).shape == grid &&
                    graph.fact(node->inputs[1]).Integers() == grid;
  return fits ? node : nullptr;
}

// An assignment to a slice, for which PyTorch builds a tuple of coordinates for
// every element. Other nodes may share the tuples, as layers do.
Rule ScatterOverGrid(const ir::Graph& graph) {
  const Pattern data = Any(), tuples = Any(), updates = Any();
  const Pattern scatter = Is<ops::ScatterNDOp>(data, tuples, updates);
  return {scatter, [=, &graph](const Match& match, Rewriter& rewriter) {
            const Fact& indices = match.fact(tuples);
            const ir::Node* concat = match.producer(match[tuples]);
            if (match.op<ops::ScatterNDOp>(scatter).reduction !=
                    ops::ScatterNDOp::Reduction::kNone ||
                indices.type.element != ElementType::kInt64 || !indices.shape ||
                indices.rank() < 2 || concat == nullptr ||
                !concat->op.Is<ops::ConcatOp>() ||
                concat->op.As<ops::ConcatOp>()->axis.In(indices.rank()) + 1 !=
                    indices.rank())
              return kNoValue;
            const Dims grid(indices.dims().slice(0, indices.rank() - 1));
            InputIds<ops::ScatterGridOp> in = {.data = match[data],
                                               .updates = match[updates]};
            for (const ValueId column : concat->inputs) {
              const ir::Node* expand = ExpansionOf(graph, column, grid);
              if (expand == nullptr) return kNoValue;
              in.coordinates.push_back(expand->inputs[0]);
              in.grid = expand->inputs[1];
            }
            return rewriter.Emit(ops::ScatterGridOp{}, in);
          }};
}

}  // namespace

Status DropExpands(ir::Graph& graph, const PassContext& context) {
  return ApplyRules(
      graph, context,
      {BroadcastFactor(), ScatterRows(graph), ScatterOverGrid(graph)});
}

}  // namespace tenon::passes

#include "frontend/passes/drop_expands.h"

#include <algorithm>

#include "frontend/passes/pattern.h"
#include "frontend/passes/reshape_to.h"
#include "ops/index/scatter_elements_op.h"
#include "ops/index/scatter_nd_op.h"
#include "ops/math/div_op.h"
#include "ops/math/mul_op.h"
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

}  // namespace

Status DropExpands(ir::Graph& graph, const PassContext& context) {
  return ApplyRules(graph, context, {BroadcastFactor(), ScatterRows(graph)});
}

}  // namespace tenon::passes

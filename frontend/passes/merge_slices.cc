#include "frontend/passes/merge_slices.h"

#include <cstdint>
#include <optional>
#include <vector>

#include "frontend/passes/pattern.h"
#include "ops/tensor/concat_op.h"
#include "ops/tensor/slice_op.h"

namespace tenon::passes {
namespace {

using SliceInputs = InputIds<ops::SliceOp>;

// Nothing unless they are stated, known, and of int64 like the other lists.
std::optional<Shape> AxesOf(const SliceInputs& in, const Rewriter& rewriter) {
  const Fact& axes = rewriter.fact(in.axes);
  return axes.type.element == ElementType::kInt64 ? KnownIntegers(axes)
                                                  : std::nullopt;
}

ValueId StepsOf(const SliceInputs& in, size_t count, Rewriter& rewriter) {
  return in.steps != kNoValue
             ? in.steps
             : rewriter.Integers(std::vector<int64_t>(count, 1));
}

}  // namespace

Status MergeSlices(ir::Graph& graph, const PassContext& context) {
  const Pattern x = Any();
  const Pattern inner = Is<ops::SliceOp>(x);
  const Pattern outer = Is<ops::SliceOp>(inner);
  const auto merge = [=](const Match& match, Rewriter& rewriter) {
    const SliceInputs a = match.inputs<ops::SliceOp>(inner);
    const SliceInputs b = match.inputs<ops::SliceOp>(outer);
    const auto first = AxesOf(a, rewriter), second = AxesOf(b, rewriter);
    if (!first || !second || !match.fact(x).shape) return kNoValue;
    std::vector<int64_t> axes(first->begin(), first->end());
    axes.insert(axes.end(), second->begin(), second->end());
    // That refuses an axis which is listed twice.
    if (!MarkAxes(axes, match.fact(x).rank()).ok()) return kNoValue;
    const auto join = [&](ValueId left, ValueId right) {
      return rewriter.Emit(ops::ConcatOp{.axis = 0}, {left, right});
    };
    const ValueId merged = rewriter.Emit(
        ops::SliceOp{},
        SliceInputs{.data = match[x],
                    .starts = join(a.starts, b.starts),
                    .ends = join(a.ends, b.ends),
                    .axes = rewriter.Integers(axes),
                    .steps = join(StepsOf(a, first->size(), rewriter),
                                  StepsOf(b, second->size(), rewriter))});
    // A bound that only a run gives would make the other's extent unknown too.
    return rewriter.fact(merged).shape == match.fact(outer).shape ? merged
                                                                  : kNoValue;
  };
  return ApplyRules(graph, context, {{outer, merge}});
}

}  // namespace tenon::passes

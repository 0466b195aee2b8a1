#include "frontend/passes/fuse_log_softmax.h"

#include <optional>

#include "frontend/passes/pattern.h"
#include "ops/math/exp_op.h"
#include "ops/math/log_op.h"
#include "ops/math/log_softmax_op.h"
#include "ops/reduce/reduce_max_op.h"
#include "ops/reduce/reduce_sum_op.h"

namespace tenon::passes {
namespace {

// Counted from the back if the rank is known. Nothing unless there is just one.
std::optional<int64_t> OnlyAxis(const Fact& axes, const Fact& data) {
  const std::optional<Shape> known = KnownIntegers(axes);
  if (!known || known->size() != 1) return std::nullopt;
  const int64_t axis = (*known)[0];
  return data.shape && axis >= 0 ? axis - std::ssize(data.dims()) : axis;
}

}  // namespace

Status FuseLogSoftmax(ir::Graph& graph, const PassContext& context) {
  // An optimisation trusts that each node's inputs suit it.
  if (graph.has_shape_error()) return Ok();
  const Pattern x = Any(), max_axes = Any(), sum_axes = Any();
  const Pattern max = Is<ops::ReduceMaxOp>(x, max_axes);
  const Pattern shifted = x - max;
  const Pattern sum = Is<ops::ReduceSumOp>(Is<ops::ExpOp>(shifted), sum_axes);
  const auto fuse = [&](const Match& match, Rewriter& rewriter) {
    const auto axis = OnlyAxis(match.fact(max_axes), match.fact(x));
    if (!axis || axis != OnlyAxis(match.fact(sum_axes), match.fact(x)) ||
        !match.op<ops::ReduceMaxOp>(max).keepdims ||
        !match.op<ops::ReduceSumOp>(sum).keepdims) {
      return kNoValue;
    }
    return rewriter.Emit(ops::LogSoftmaxOp{Axis(*axis)}, {match[x]});
  };
  return ApplyRules(graph, context, {{shifted - Is<ops::LogOp>(sum), fuse}});
}

}  // namespace tenon::passes

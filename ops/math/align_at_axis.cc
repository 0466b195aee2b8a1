// The upgrades to opset 7, where binary operators took up NumPy's broadcasting.

#include <numeric>
#include <utility>
#include <vector>

#include "ops/core/definition.h"
#include "ops/shape/reshape_op.h"
#include "ops/shape/shape_op.h"
#include "ops/shape/unsqueeze_op.h"
#include "ops/tensor/transpose_op.h"

namespace tenon::ops {
namespace {

// Appends axes of extent 1 to the second input, so that its first axis meets
// `axis` of the first input when the two are aligned at the right.
Result<ValueId> SecondInputAt(int64_t axis, const Draft& node,
                              Rewriter& rewriter) {
  const Fact& a = rewriter.fact(node.inputs[0]);
  const Fact& b = rewriter.fact(node.inputs[1]);
  TENON_ASSIGN(const size_t first, ResolveAxis(axis, a.rank()));
  if (first + b.rank() > a.rank()) {
    return Invalid("cannot broadcast ", b.dims(), " to ", a.dims(), " at axis ",
                   axis);
  }
  std::vector<int64_t> appended(a.rank() - first - b.rank());
  if (appended.empty()) return node.inputs[1];
  std::iota(appended.begin(), appended.end(), b.rank());
  return rewriter.Emit(UnsqueezeOp{},
                       {node.inputs[1], rewriter.Integers(appended)});
}

// With the axes reversed, counting from the left becomes counting from the
// right, which needs no rank.
Result<ValueIds> FinishReversed(int64_t axis, Draft node, Rewriter& rewriter) {
  constexpr int64_t kBeyondAnyRank = 64;
  if (axis < 0 || axis >= kBeyondAnyRank) {
    return Invalid("axis ", axis, " is out of range for an unknown rank");
  }
  const ValueId shape = rewriter.Emit(ShapeOp{}, {node.inputs[0]});
  for (ValueId& input : node.inputs)
    input = rewriter.Emit(TransposeOp{}, {input});
  std::vector<int64_t> appended(axis);
  std::iota(appended.begin(), appended.end(), -axis);
  node.inputs[1] = rewriter.Emit(UnsqueezeOp{},
                                 {node.inputs[1], rewriter.Integers(appended)});
  const ValueId result =
      rewriter.Emit(TransposeOp{}, {rewriter.Finish(std::move(node))[0]});
  // This fails the run if the second input has enlarged the first.
  return ValueIds{rewriter.Emit(ReshapeOp{.allowzero = true}, {result, shape})};
}

Result<ValueIds> FinishAt(int64_t axis, Draft node, Rewriter& rewriter) {
  const Fact& a = rewriter.fact(node.inputs[0]);
  const Fact& b = rewriter.fact(node.inputs[1]);
  if (b.shape && Product(b.dims()) == 1)
    return rewriter.Finish(std::move(node));
  if (!a.shape || !b.shape)
    return FinishReversed(axis, std::move(node), rewriter);
  TENON_ASSIGN(node.inputs[1], SecondInputAt(axis, node, rewriter));
  if (const Fact& aligned = rewriter.fact(node.inputs[1]); aligned.shape) {
    TENON_TRY(CheckBroadcastsTo(aligned.dims(), a.dims()));
  }
  return rewriter.Finish(std::move(node));
}

}  // namespace

Result<ValueIds> AlignAtAxis(Draft node, Rewriter& rewriter) {
  const bool broadcast = node.attributes.Get<int64_t>("broadcast") != 0;
  if (const auto* axis = node.attributes.Find<int64_t>("axis");
      broadcast && axis != nullptr) {
    const int64_t first = *axis;
    return FinishAt(first, std::move(node), rewriter);
  }
  const Fact& a = rewriter.fact(node.inputs[0]);
  const Fact& b = rewriter.fact(node.inputs[1]);
  if (a.shape && b.shape) {
    TENON_TRY(CheckBroadcastsTo(b.dims(), a.dims()));
    if (!broadcast && !CheckBroadcastsTo(a.dims(), b.dims()).ok()) {
      return Invalid("the shapes ", a.dims(), " and ", b.dims(),
                     " differ, which before opset 7 needs broadcast=1");
    }
  }
  return rewriter.Finish(std::move(node));
}

Result<ValueIds> AlignSlopeAtChannels(Draft node, Rewriter& rewriter) {
  const Fact& x = rewriter.fact(node.inputs[0]);
  const Fact& slope = rewriter.fact(node.inputs[1]);
  const bool has_channels = !x.shape || x.rank() > 1;
  if (has_channels && (!slope.shape || slope.rank() == 1)) {
    return FinishAt(1, std::move(node), rewriter);
  }
  return rewriter.Finish(std::move(node));
}

}  // namespace tenon::ops

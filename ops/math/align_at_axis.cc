// The upgrades to opset 7, where binary operators took up NumPy's broadcasting.

#include <numeric>
#include <utility>
#include <vector>

#include "ops/core/definition.h"
#include "ops/shape/unsqueeze_op.h"

namespace tenon::ops {
namespace {

// Appends axes of extent 1 to the second input, so that its first axis meets
// `axis` of the first input when the two are aligned at the right.
Result<ValueId> SecondInputAt(int64_t axis, const Draft& node,
                              Rewriter& rewriter) {
  const Fact& a = rewriter.fact(node.inputs[0]);
  const Fact& b = rewriter.fact(node.inputs[1]);
  if (b.shape && Product(b.dims()) == 1) return node.inputs[1];
  if (!a.shape || !b.shape) {
    return Unsupported("broadcasting at axis ", axis,
                       " needs inputs of known rank, not ", a, " and ", b,
                       "; declare the shapes of the model's inputs");
  }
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

}  // namespace

Result<ValueIds> AlignAtAxis(Draft node, Rewriter& rewriter) {
  const bool broadcast = node.attributes.Get<int64_t>("broadcast") != 0;
  if (const auto* axis = node.attributes.Find<int64_t>("axis");
      broadcast && axis != nullptr) {
    TENON_ASSIGN(node.inputs[1], SecondInputAt(*axis, node, rewriter));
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
    TENON_ASSIGN(node.inputs[1], SecondInputAt(1, node, rewriter));
  }
  return rewriter.Finish(std::move(node));
}

}  // namespace tenon::ops

#include "frontend/passes/fold_pads.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <vector>

#include "frontend/passes/constants.h"
#include "frontend/passes/pattern.h"
#include "ops/core/permutation.h"
#include "ops/fused/channel_last_conv_op.h"
#include "ops/tensor/listed_axes.h"
#include "ops/tensor/pad_op.h"
#include "ops/tensor/transpose_op.h"

namespace tenon::passes {
namespace {

struct ZeroMargins {
  Shape before;
  Shape after;
};

// For each axis. Nothing unless the Pad is known to add zeros and cut nothing.
std::optional<ZeroMargins> MarginsOf(const ir::Node& pad, size_t rank,
                                     const Rewriter& rewriter) {
  constexpr int64_t kWidest = 1 << 16;
  const auto in = InputIds<ops::PadOp>::Of(pad.inputs);
  const std::optional<Shape> pads = KnownIntegers(rewriter.fact(in.pads));
  const std::optional<Shape> stated =
      in.axes != kNoValue ? KnownIntegers(rewriter.fact(in.axes))
                          : std::nullopt;
  if (pad.op.As<ops::PadOp>()->mode != ops::PadOp::Mode::kConstant || !pads ||
      (in.axes != kNoValue && !stated) ||
      (in.constant_value != kNoValue &&
       SoleNumber(rewriter.fact(in.constant_value)) != 0.0) ||
      std::ranges::any_of(*pads,
                          [](int64_t n) { return n < 0 || n > kWidest; }))
    return std::nullopt;
  const Result<Shape> axes = ops::ListedAxes(stated, rank);
  if (!axes.ok() || 2 * axes->size() != pads->size()) return std::nullopt;
  ZeroMargins margins = {Shape(rank), Shape(rank)};
  for (size_t i = 0; i < axes->size(); ++i) {
    margins.before[(*axes)[i]] = (*pads)[i];
    margins.after[(*axes)[i]] = (*pads)[axes->size() + i];
  }
  return margins;
}

// Returns false if the convolution cannot take them.
bool AddToWindow(const ZeroMargins& margins, ops::WindowAttributes& window) {
  using AutoPad = ops::WindowAttributes::AutoPad;
  const auto& [before, after] = margins;
  if (window.auto_pad != AutoPad::kNotset ||
      before[0] + after[0] + before.back() + after.back() > 0)
    return false;
  const size_t axes = before.size() - 2;
  window.pads.resize(2 * axes);
  for (size_t axis = 0; axis < axes; ++axis) {
    window.pads[axis] += before[axis + 1];
    window.pads[axes + axis] += after[axis + 1];
  }
  return true;
}

// A convolution may skip its padding, where an infinite weight would make NaN.
bool AreFinite(const Fact& weights) {
  return weights.type.element == ElementType::kFloat32 &&
         std::isfinite(MagnitudesOf(*weights.constant).greatest);
}

}  // namespace

Status FoldPads(ir::Graph& graph, const PassContext& context) {
  const Pattern x = Any(), weights = AnyConstant();
  const Pattern pad = Is<ops::PadOp>(x);
  const Pattern transpose = Is<ops::TransposeOp>(pad);
  const Pattern conv =
      Is<ops::ChannelLastConvOp>(Either({pad, transpose}), weights);
  const auto fold = [=](const Match& match, Rewriter& rewriter) {
    if (!match.fact(x).shape) return kNoValue;
    auto margins = MarginsOf(match.node(pad), match.fact(x).rank(), rewriter);
    if (!margins || !AreFinite(match.fact(weights))) return kNoValue;
    ValueIds inputs = match.node(conv).inputs;
    inputs[0] = match[x];
    if (match.Has(transpose)) {
      const auto& op = match.op<ops::TransposeOp>(transpose);
      const Shape perm =
          ops::TransposePermutation(op.perm, match.fact(x).rank());
      margins = {ops::Permuted(margins->before, perm),
                 ops::Permuted(margins->after, perm)};
      inputs[0] = rewriter.Emit(op, {match[x]});
    }
    auto op = match.op<ops::ChannelLastConvOp>(conv);
    return AddToWindow(*margins, op.window) ? rewriter.Emit(op, inputs)
                                            : kNoValue;
  };
  return ApplyRules(graph, context, {{conv, fold}});
}

}  // namespace tenon::passes

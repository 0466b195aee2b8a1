#include "frontend/passes/renumber_axes.h"

#include <cstdint>
#include <optional>
#include <vector>

#include "ops/image/resample_op.h"
#include "ops/quant/dequantize_linear_op.h"
#include "ops/quant/dynamic_quantize_linear_op.h"
#include "ops/quant/quantize_linear_op.h"
#include "ops/tensor/pad_op.h"
#include "ops/tensor/slice_op.h"
#include "ops/tensor/split_op.h"

namespace tenon::passes {
namespace {

using Axes = std::vector<int64_t>;

Axes Renumbered(std::span<const int64_t> axes, const Shape& perm) {
  Axes renumbered;
  for (const int64_t axis : axes)
    renumbered.push_back(perm[Axis(axis).In(perm.size())]);
  return renumbered;
}

// Input 3 lists axes. Without it they are the first `count`.
bool RenumberInput(ValueIds& inputs, Dim count, const Shape& perm,
                   ir::Builder& builder) {
  constexpr size_t kAxes = 3;
  inputs.resize(std::max(inputs.size(), kAxes + 1), kNoValue);
  // The other lists of a Slice have the type of this one.
  if (builder.fact(inputs[1]).type.element != ElementType::kInt64) return false;
  Axes axes;
  if (inputs[kAxes] != kNoValue) {
    const std::optional<Shape> given =
        KnownIntegers(builder.fact(inputs[kAxes]));
    if (!given || !MarkAxes(*given, perm.size()).ok()) return false;
    axes = Renumbered(*given, perm);
  } else if (count.is_number() && count.number() <= std::ssize(perm)) {
    axes.assign(perm.begin(), perm.begin() + count.number());
  } else {
    return false;
  }
  inputs[kAxes] = builder.Integers(axes);
  return true;
}

}  // namespace

bool NamesAxes(const Op& op) {
  return op.Is<ops::DequantizeLinearOp>() ||
         op.Is<ops::DynamicQuantizeLinearOp>() || op.Is<ops::PadOp>() ||
         op.Is<ops::QuantizeLinearOp>() || op.Is<ops::ResampleOp>() ||
         op.Is<ops::SliceOp>() || op.Is<ops::SplitOp>();
}

ValueIds EmitRenumbered(const ir::Node& node, ValueId source, const Shape& perm,
                        ir::Builder& builder) {
  Op op = node.op;
  ValueIds inputs = node.inputs;
  inputs[0] = source;
  if (const auto* split = node.op.As<ops::SplitOp>()) {
    op = ops::SplitOp{perm[split->axis.In(perm.size())], split->num_outputs};
  } else if (const auto* given = node.op.As<ops::ResampleOp>()) {
    if (!MarkAxes(given->axes, perm.size()).ok()) return {};
    ops::ResampleOp resize = *given;
    resize.axes = given->axes.empty() ? Axes(perm.begin(), perm.end())
                                      : Renumbered(given->axes, perm);
    op = resize;
  } else if (op.Is<ops::PadOp>()) {
    if (!RenumberInput(inputs, std::ssize(perm), perm, builder)) return {};
  } else if (op.Is<ops::SliceOp>()) {
    if (!RenumberInput(inputs, builder.fact(inputs[1]).size(), perm, builder))
      return {};
  } else if (!op.Is<ops::DynamicQuantizeLinearOp>()) {
    // With one scale, the axis plays no part.
    if (builder.fact(inputs[1]).size() != 1 ||
        op.attributes().Get<int64_t>("block_size") != 0)
      return {};
  }
  return builder.EmitInstead(op, inputs);
}

}  // namespace tenon::passes

#include <cstdint>
#include <utility>

#include "ops/legacy/crop_op.h"
#include "ops/shape/reshape_op.h"
#include "ops/tensor/pad_op.h"
#include "ops/tensor/slice_op.h"

namespace tenon::ops {

namespace {

Status CheckLists(const CropOp& op) {
  const auto& [border, scale] = op;
  if (border.size() != 4) return Invalid("border must have four values");
  if (!scale.empty() && scale.size() != 2)
    return Invalid("scale must have two values");
  return Ok();
}

}  // namespace

Status InferCrop(const Infer<CropOp>& node) {
  const auto& [border, scale] = node.op;
  TENON_TRY(CheckLists(node.op));
  Dims shape = node.in.input.dims();
  for (size_t axis = 0; axis < 2; ++axis) {
    Dim& extent = shape[2 + axis];
    const int64_t after = scale.empty() ? border[3 - axis] : scale[axis];
    const Dim rest = extent - (border[1 - axis] + after);
    if (IsNegative(rest))
      return Invalid("the crop does not fit in ", node.in.input.dims());
    extent = scale.empty() ? rest : scale[axis];
  }
  node.out.output.shape = shape;
  return Ok();
}

Result<ValueIds> ExpandCrop(const Expansion<CropOp>& node, Rewriter& rewriter) {
  const auto& [border, scale] = node.op;
  // The relation is not called for an input of unknown rank.
  TENON_TRY(CheckLists(node.op));
  const auto [left, top] = std::pair(border[0], border[1]);
  // Pad and Reshape refuse an image that is too small, where Slice would not.
  if (scale.empty()) {
    const ValueId pads =
        rewriter.Integers({0, 0, -top, -left, 0, 0, -border[3], -border[2]});
    return ValueIds{rewriter.Emit(PadOp{}, {node.in.input, pads})};
  }
  const ValueId part = rewriter.Emit(
      SliceOp{}, {node.in.input, rewriter.Integers({top, left}),
                  rewriter.Integers({top + scale[0], left + scale[1]}),
                  rewriter.Integers({2, 3})});
  return ValueIds{rewriter.Emit(
      ReshapeOp{}, {part, rewriter.Integers({0, 0, scale[0], scale[1]})})};
}

}  // namespace tenon::ops

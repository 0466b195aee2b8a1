#include <cstdint>

#include "ops/contrib/unfold_tensor_op.h"
#include "ops/math/add_op.h"
#include "ops/math/max_op.h"
#include "ops/shape/shape_op.h"
#include "ops/shape/unsqueeze_op.h"
#include "ops/tensor/gather_op.h"
#include "ops/tensor/move_axis_op.h"
#include "ops/tensor/range_op.h"

namespace tenon::ops {

Status InferUnfoldTensor(const Infer<UnfoldTensorOp>& node) {
  Dims shape = node.in.input.dims();
  Dim& extent = shape[node.op.dim.In(shape.size())];
  if (IsNegative(extent - node.op.size))
    return Invalid("a window of ", node.op.size, " does not fit an extent of ",
                   extent);
  extent = FloorDivide(extent - node.op.size, node.op.step) + 1;
  shape.push_back(node.op.size);
  node.out.output.shape = shape;
  return Ok();
}

Result<ValueIds> ExpandUnfoldTensor(const Expansion<UnfoldTensorOp>& node,
                                    Rewriter& rewriter) {
  const auto& [op, in, out] = node;
  const auto number = [&](int64_t value) {
    return rewriter.Constant(Tensor::Scalar(value));
  };
  const int64_t axis = op.dim.value();
  // Without a rank, nothing has checked it yet.
  if (axis == INT64_MAX) return Invalid("axis ", axis, " is out of range");
  const ValueId extent = rewriter.Emit(
      GatherOp{}, {rewriter.Emit(ShapeOp{}, {in.input}), number(axis)});
  // There is always a window, so that Gather refuses one that does not fit.
  const ValueId end = rewriter.Emit(
      MaxOp{},
      {rewriter.Emit(AddOp{}, {extent, number(1 - op.size)}), number(1)});
  const ValueId starts =
      rewriter.Emit(RangeOp{}, {number(0), end, number(op.step)});
  const ValueId indices = rewriter.Emit(
      AddOp{},
      {rewriter.Emit(UnsqueezeOp{}, {starts, rewriter.Integers({1})}),
       rewriter.Emit(RangeOp{}, {number(0), number(op.size), number(1)})});
  return ValueIds{rewriter.Emit(
      MoveAxisOp{.source = axis < 0 ? axis : axis + 1, .destination = -1},
      {rewriter.Emit(GatherOp{.axis = axis}, {in.input, indices})})};
}

}  // namespace tenon::ops

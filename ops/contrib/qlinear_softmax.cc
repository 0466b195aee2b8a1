#include "ops/contrib/qlinear_softmax_op.h"
#include "ops/contrib/quantized.h"
#include "ops/math/softmax_op.h"
#include "ops/shape/flatten_op.h"
#include "ops/shape/reshape_op.h"
#include "ops/shape/shape_op.h"

namespace tenon::ops {

Result<ValueIds> ExpandQLinearSoftmax(const Expansion<QLinearSoftmaxOp>& node,
                                      Rewriter& rewriter) {
  const auto& in = node.in;
  TENON_ASSIGN(const ValueId x,
               Dequantized(rewriter, in.x, in.x_scale, in.x_zero_point));
  ValueId y;
  if (node.op.opset >= 13) {
    y = rewriter.Emit(SoftmaxOp{.axis = node.op.axis}, {x});
  } else {
    const ValueId rows = rewriter.Emit(FlattenOp{.axis = node.op.axis}, {x});
    y = rewriter.Emit(
        ReshapeOp{.allowzero = true},
        {rewriter.Emit(SoftmaxOp{}, {rows}), rewriter.Emit(ShapeOp{}, {x})});
  }
  return Quantized(rewriter, y, in.y_scale, in.y_zero_point, in.x);
}

}  // namespace tenon::ops

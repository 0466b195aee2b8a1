#include "ops/contrib/qlinear_sigmoid_op.h"
#include "ops/contrib/quantized.h"
#include "ops/math/sigmoid_op.h"

namespace tenon::ops {

Result<ValueIds> ExpandQLinearSigmoid(const Expansion<QLinearSigmoidOp>& node,
                                      Rewriter& rewriter) {
  const auto& in = node.in;
  TENON_ASSIGN(const ValueId x,
               Dequantized(rewriter, in.x, in.x_scale, in.x_zero_point));
  const ValueId y = rewriter.Emit(SigmoidOp{}, {x});
  return Quantized(rewriter, y, in.y_scale, in.y_zero_point, in.x);
}

}  // namespace tenon::ops

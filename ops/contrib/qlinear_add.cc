#include "ops/contrib/qlinear_add_op.h"
#include "ops/contrib/quantized.h"
#include "ops/math/add_op.h"

namespace tenon::ops {

Result<ValueIds> ExpandQLinearAdd(const Expansion<QLinearAddOp>& node,
                                  Rewriter& rewriter) {
  const auto& in = node.in;
  TENON_ASSIGN(const ValueId a,
               Dequantized(rewriter, in.a, in.a_scale, in.a_zero_point));
  TENON_ASSIGN(const ValueId b,
               Dequantized(rewriter, in.b, in.b_scale, in.b_zero_point));
  const ValueId c = rewriter.Emit(AddOp{}, {a, b});
  return Quantized(rewriter, c, in.c_scale, in.c_zero_point, in.a);
}

}  // namespace tenon::ops

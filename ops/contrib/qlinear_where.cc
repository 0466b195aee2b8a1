#include "ops/contrib/qlinear_where_op.h"
#include "ops/contrib/quantized.h"
#include "ops/math/where_op.h"

namespace tenon::ops {

Result<ValueIds> ExpandQLinearWhere(const Expansion<QLinearWhereOp>& node,
                                    Rewriter& rewriter) {
  const auto& in = node.in;
  TENON_ASSIGN(const ValueId x,
               Dequantized(rewriter, in.x, in.x_scale, &in.x_zero_point));
  TENON_ASSIGN(const ValueId y,
               Dequantized(rewriter, in.y, in.y_scale, &in.y_zero_point));
  const ValueId z = rewriter.Emit(WhereOp{}, {in.condition, x, y});
  return Quantized(rewriter, z, in.z_scale, &in.z_zero_point, in.x);
}

}  // namespace tenon::ops

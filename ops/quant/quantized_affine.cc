#include "ops/core/expected_shape.h"
#include "ops/quant/quantized_affine_op.h"

namespace tenon::ops {

Status InferQuantizedAffine(const Infer<QuantizedAffineOp>& node) {
  if (node.op.scales.size() != 2 || node.op.zero_points.size() != 2)
    return Invalid("there must be two scales and two zero points");
  const Dims& x = node.in.x.dims();
  node.out.y.shape = x;
  Dims factor = {x.back()};
  if (node.in.factor != nullptr && node.in.factor->rank() > 1) {
    factor = Dims(x.size(), 1);
    factor[0] = x[0];
    factor.back() = x.back();
  }
  TENON_TRY(ExpectShape("factor", node.in.factor, factor));
  return ExpectShape("shift", node.in.shift, {x.back()});
}

}  // namespace tenon::ops

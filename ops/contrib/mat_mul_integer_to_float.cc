#include "ops/contrib/mat_mul_integer_to_float_op.h"
#include "ops/contrib/scaled_product.h"

namespace tenon::ops {

Status InferMatMulIntegerToFloat(const Infer<MatMulIntegerToFloatOp>& node) {
  const auto& in = node.in;
  TENON_ASSIGN(
      node.out.y.shape,
      ScaledProductShape(in.a, in.b, {&in.a_scale, &in.b_scale, in.bias}));
  return Ok();
}

Result<ValueIds> ExpandMatMulIntegerToFloat(
    const Expansion<MatMulIntegerToFloatOp>& node, Rewriter& rewriter) {
  const auto& in = node.in;
  return ValueIds{
      ScaledProduct(rewriter, {in.a, in.a_scale, OrNone(in.a_zero_point)},
                    {in.b, in.b_scale, OrNone(in.b_zero_point)}, in.bias)};
}

}  // namespace tenon::ops

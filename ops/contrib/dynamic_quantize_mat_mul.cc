#include "ops/contrib/dynamic_quantize_mat_mul_op.h"
#include "ops/contrib/scaled_product.h"
#include "ops/quant/dynamic_quantize_linear_op.h"

namespace tenon::ops {

Status InferDynamicQuantizeMatMul(const Infer<DynamicQuantizeMatMulOp>& node) {
  const auto& in = node.in;
  TENON_ASSIGN(node.out.y.shape,
               ScaledProductShape(in.a, in.b, {&in.b_scale, in.bias}));
  return Ok();
}

Result<ValueIds> ExpandDynamicQuantizeMatMul(
    const Expansion<DynamicQuantizeMatMulOp>& node, Rewriter& rewriter) {
  const auto& in = node.in;
  const ValueIds a =
      rewriter.Emit(DynamicQuantizeLinearOp{}, {in.a}, {true, true, true});
  return ValueIds{ScaledProduct(rewriter, {a[0], a[1], a[2]},
                                {in.b, in.b_scale, OrNone(in.b_zero_point)},
                                in.bias)};
}

}  // namespace tenon::ops

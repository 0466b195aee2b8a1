#include "ops/contrib/qattention_op.h"
#include "ops/contrib/scaled_product.h"
#include "ops/contrib/self_attention.h"
#include "ops/core/one_element.h"

namespace tenon::ops {

// The operators that this expands to check the rest.
Status InferQAttention(const Infer<QAttentionOp>& node) {
  TENON_TRY(CheckOneElement("input_scale", &node.in.input_scale));
  InferSelfAttention(node, FloorDivide(node.in.weight.dims()[1], 3));
  return Ok();
}

Result<ValueIds> ExpandQAttention(const Expansion<QAttentionOp>& node,
                                  Rewriter& rewriter) {
  const auto& in = node.in;
  const ValueId qkv = ScaledProduct(
      rewriter, {in.input, in.input_scale, OrNone(in.input_zero_point)},
      {in.weight, in.weight_scale, OrNone(in.weight_zero_point)}, &in.bias);
  return ExpandSelfAttention(node, rewriter, qkv, {}, kNoValue);
}

}  // namespace tenon::ops

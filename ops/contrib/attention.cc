#include "ops/contrib/add_if_given.h"
#include "ops/contrib/attention_op.h"
#include "ops/contrib/self_attention.h"
#include "ops/linalg/mat_mul_op.h"

namespace tenon::ops {

// The operators that this expands to check the rest.
Status InferAttention(const Infer<AttentionOp>& node) {
  const auto& sizes = node.op.qkv_hidden_sizes;
  if (!sizes.empty() && sizes.size() != 3)
    return Invalid("qkv_hidden_sizes must have three values");
  InferSelfAttention(node, sizes.empty()
                               ? FloorDivide(node.in.weights.dims()[1], 3)
                               : sizes[2]);
  return Ok();
}

Result<ValueIds> ExpandAttention(const Expansion<AttentionOp>& node,
                                 Rewriter& rewriter) {
  const auto& in = node.in;
  const ValueId qkv = AddIfGiven(
      rewriter, rewriter.Emit(MatMulOp{}, {in.input, in.weights}), in.bias);
  return ExpandSelfAttention(node, rewriter, qkv, node.op.qkv_hidden_sizes,
                             OrNone(in.attention_bias));
}

}  // namespace tenon::ops

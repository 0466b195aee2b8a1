#include "ops/contrib/add_if_given.h"
#include "ops/contrib/attention_op.h"
#include "ops/contrib/multi_head_attention_op.h"
#include "ops/linalg/mat_mul_op.h"
#include "ops/shape/unsqueeze_op.h"
#include "ops/tensor/concat_op.h"
#include "ops/tensor/gather_op.h"
#include "ops/tensor/split_op.h"

namespace tenon::ops {

// The operators that this expands to check the rest.
Status InferAttention(const Infer<AttentionOp>& node) {
  const auto& sizes = node.op.qkv_hidden_sizes;
  if (!sizes.empty() && sizes.size() != 3)
    return Invalid("qkv_hidden_sizes must have three values");
  const Dims& x = node.in.input.dims();
  const Dim width =
      sizes.empty() ? FloorDivide(node.in.weights.dims()[1], 3) : sizes[2];
  node.out.output.shape = {x[0], x[1], width};
  if (Fact* present = node.out.present) {
    const Dim past = node.in.past != nullptr ? node.in.past->dims()[3] : 0;
    present->shape = {2, x[0], node.op.num_heads, past + x[1],
                      FloorDivide(width, node.op.num_heads)};
  }
  return Ok();
}

Result<ValueIds> ExpandAttention(const Expansion<AttentionOp>& node,
                                 Rewriter& rewriter) {
  const auto& [op, in, out] = node;
  const ValueId all = AddIfGiven(
      rewriter, rewriter.Emit(MatMulOp{}, {in.input, in.weights}), in.bias);
  const ValueIds parts =
      op.qkv_hidden_sizes.empty()
          ? rewriter.Emit(SplitOp{.axis = -1}, {all}, {true, true, true})
          : rewriter.Emit(SplitOp{.axis = -1},
                          {all, rewriter.Integers(op.qkv_hidden_sizes)},
                          {true, true, true});
  const auto past = [&](int64_t index) {
    return in.past != nullptr
               ? rewriter.Emit(
                     GatherOp{},
                     {*in.past, rewriter.Constant(Tensor::Scalar(index))})
               : kNoValue;
  };
  const bool caches = out.present != nullptr;
  const ValueIds results = rewriter.Emit(
      MultiHeadAttentionOp{.num_heads = op.num_heads,
                           .scale = op.scale,
                           .mask_filter_value = op.mask_filter_value,
                           .unidirectional = op.unidirectional},
      {parts[0], parts[1], parts[2], kNoValue, OrNone(in.mask_index),
       OrNone(in.attention_bias), past(0), past(1)},
      {true, caches, caches});
  if (!caches) return ValueIds{results[0], kNoValue};
  const auto lifted = [&](ValueId x) {
    return rewriter.Emit(UnsqueezeOp{}, {x, rewriter.Integers({0})});
  };
  return ValueIds{results[0], rewriter.Emit(ConcatOp{}, {lifted(results[1]),
                                                         lifted(results[2])})};
}

}  // namespace tenon::ops

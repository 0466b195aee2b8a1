// What Attention and QAttention do after they have projected their input.

#ifndef TENON_OPS_CONTRIB_SELF_ATTENTION_H_
#define TENON_OPS_CONTRIB_SELF_ATTENTION_H_

#include <cstdint>
#include <vector>

#include "ops/contrib/multi_head_attention_op.h"
#include "ops/core/definition.h"
#include "ops/shape/unsqueeze_op.h"
#include "ops/tensor/concat_op.h"
#include "ops/tensor/gather_op.h"
#include "ops/tensor/split_op.h"

namespace tenon::ops {

// `width` is that of the values of all heads.
template <typename O>
void InferSelfAttention(const Infer<O>& node, Dim width) {
  const Dims& x = node.in.input.dims();
  node.out.output.shape = {x[0], x[1], width};
  if (Fact* present = node.out.present) {
    const Dim past = node.in.past != nullptr ? node.in.past->dims()[3] : 0;
    present->shape = {2, x[0], node.op.num_heads, past + x[1],
                      FloorDivide(width, node.op.num_heads)};
  }
}

// `qkv` has the three parts side by side, of these `widths` or else of equal
// ones.
template <typename O>
ValueIds ExpandSelfAttention(const Expansion<O>& node, Rewriter& rewriter,
                             ValueId qkv, const std::vector<int64_t>& widths,
                             ValueId attention_bias) {
  const auto& [op, in, out] = node;
  const ValueIds parts = rewriter.Emit(
      SplitOp{.axis = -1},
      widths.empty() ? ValueIds{qkv} : ValueIds{qkv, rewriter.Integers(widths)},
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
       attention_bias, past(0), past(1)},
      {true, caches, caches});
  if (!caches) return ValueIds{results[0], kNoValue};
  const auto lifted = [&](ValueId x) {
    return rewriter.Emit(UnsqueezeOp{}, {x, rewriter.Integers({0})});
  };
  return ValueIds{results[0], rewriter.Emit(ConcatOp{}, {lifted(results[1]),
                                                         lifted(results[2])})};
}

}  // namespace tenon::ops

#endif  // TENON_OPS_CONTRIB_SELF_ATTENTION_H_

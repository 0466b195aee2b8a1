// Where PermutedAttention's heads lie.

#ifndef TENON_OPS_FUSED_PERMUTED_ATTENTION_SHAPE_H_
#define TENON_OPS_FUSED_PERMUTED_ATTENTION_SHAPE_H_

#include <algorithm>
#include <cstdint>

#include "ops/core/kernel.h"
#include "ops/core/permutation.h"
#include "ops/fused/permuted_attention_op.h"
#include "ops/shared/head_layout.h"

namespace tenon::ops {

inline AttentionShape ShapeOf(const Call<PermutedAttentionOp>& call) {
  const PermutedAttentionOp& op = call.op;
  AttentionShape shape = {
      .q = HeadLayout::Permuted(call.in.q.shape(), op.perm_q),
      .k = HeadLayout::Permuted(call.in.k.shape(), op.perm_k),
      .v = HeadLayout::Permuted(call.in.v.shape(), op.perm_v),
      .y = HeadLayout::Permuted(call.out.y.shape(), Inverse(op.perm_y))};
  // What broadcasts has a stride of zero, and takes the extent that it meets.
  shape.q.batch = shape.k.batch = shape.v.batch = shape.y.batch;
  shape.q.heads = shape.y.heads;
  shape.k.heads = shape.y.heads / op.repeats;
  // A lone head, as in multi-query attention, is then read once for all.
  if (shape.k.per_head == 0 && shape.v.per_head == 0)
    shape.k.heads = std::min<int64_t>(shape.k.heads, 1);
  shape.v.heads = shape.k.heads;
  shape.q.length = shape.y.length;
  if (call.in.key_count != nullptr)
    shape.v.length = *call.in.key_count->data<int64_t>();
  shape.k.length = shape.v.length;
  return shape;
}

// Of numbers or of bools. Null if there is none.
inline const Tensor* MaskOf(const Call<PermutedAttentionOp>& call) {
  return call.in.mask != nullptr ? call.in.mask : call.in.allowed;
}

}  // namespace tenon::ops

#endif  // TENON_OPS_FUSED_PERMUTED_ATTENTION_SHAPE_H_

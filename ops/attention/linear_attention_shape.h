// Where LinearAttention's heads lie.

#ifndef TENON_OPS_ATTENTION_LINEAR_ATTENTION_SHAPE_H_
#define TENON_OPS_ATTENTION_LINEAR_ATTENTION_SHAPE_H_

#include "ops/attention/linear_attention_op.h"
#include "ops/core/kernel.h"
#include "ops/shared/head_layout.h"

namespace tenon::ops {

inline AttentionShape LinearAttentionShape(
    const Call<LinearAttentionOp>& call) {
  const LinearAttentionOp& op = call.op;
  const bool repeats = op.v_num_heads > 0;
  return {.q = HeadLayout::Of(call.in.query.shape(), op.q_num_heads),
          .k = HeadLayout::Of(call.in.key.shape(), op.kv_num_heads),
          .v = HeadLayout::Of(call.in.value.shape(),
                              repeats ? op.v_num_heads : op.kv_num_heads),
          .y = HeadLayout::Of(call.out.output.shape(),
                              repeats ? op.v_num_heads : op.q_num_heads)};
}

}  // namespace tenon::ops

#endif  // TENON_OPS_ATTENTION_LINEAR_ATTENTION_SHAPE_H_

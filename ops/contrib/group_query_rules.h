// GroupQueryAttention's cache and window, as its kernels take them.

#ifndef TENON_OPS_CONTRIB_GROUP_QUERY_RULES_H_
#define TENON_OPS_CONTRIB_GROUP_QUERY_RULES_H_

#include <algorithm>
#include <cstdint>

#include "ops/attention/heads.h"
#include "ops/contrib/group_query_attention_op.h"
#include "ops/core/kernel.h"
#include "ops/shared/attention/kv_cache.h"
#include "ops/shared/attention/masking.h"
#include "ops/shared/head_layout.h"

namespace tenon::ops {

struct GroupQueryRules {
  explicit GroupQueryRules(const Call<GroupQueryAttentionOp>& call)
      : y(HeadLayout::Of(call.out.output.shape(), call.op.num_heads)) {
    const auto& op = call.op;
    const auto& in = call.in;
    const int64_t total = *in.total_sequence_length.data<int32_t>();
    fresh = in.key != nullptr ? in.key->shape()[1] : y.length;
    cache = {.length = y.length,
             .room = in.past_key != nullptr ? in.past_key->shape()[2] : 0,
             .least_tokens = std::min<int64_t>(y.length, 1),
             .most_tokens = total,
             .is_prompt = total == y.length,
             .appends = fresh > 0,
             .window = op.sliding_window_cache ? op.local_window_size : 0};
    const Tensor* present = call.out.present_key != nullptr
                                ? call.out.present_key
                                : call.out.present_value;
    capacity = present != nullptr ? present->shape()[2] : cache.room + fresh;
    if (op.causal) window.right = 0;
    // This size counts the query's own key.
    if (op.local_window_size >= 0)
      window.left = std::min(op.local_window_size, KeyWindow::kUnbounded) - 1;
    scale = op.scale != 0 ? op.scale : DefaultScale(y.size);
    softcap = std::max(op.softcap, 0.0F);
    q_epsilon = op.q_norm_epsilon.value_or(op.qk_norm_epsilon);
    k_epsilon = op.k_norm_epsilon.value_or(op.qk_norm_epsilon);
    stage = op.qk_output == 1 ? ScoreStage::kMasked : ScoreStage::kNormalized;
    if (in.position_ids != nullptr)
      positions.given = in.position_ids->data<int64_t>();
  }

  HeadLayout y;
  int64_t fresh;  // The new keys of a sample, with padding.
  CacheRule cache;
  int64_t capacity;  // The rows of the present, or of what stands in for it.
  KeyWindow window;
  double scale;
  float softcap;
  float q_epsilon;
  float k_epsilon;
  ScoreStage stage;  // Of output_qk.
  RotaryPositions positions;
};

}  // namespace tenon::ops

#endif  // TENON_OPS_CONTRIB_GROUP_QUERY_RULES_H_

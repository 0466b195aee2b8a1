// Attention's causal mask and sliding window, as its kernels take them.

#ifndef TENON_OPS_ATTENTION_ATTENTION_WINDOW_H_
#define TENON_OPS_ATTENTION_ATTENTION_WINDOW_H_

#include <algorithm>
#include <cstdint>

#include "ops/attention/attention_op.h"
#include "ops/core/kernel.h"
#include "ops/shared/attention/masking.h"

namespace tenon::ops {

inline KeyWindow KeyWindowOf(const Call<AttentionOp>& call) {
  const auto bound = [](int64_t size) {
    return size < 0 ? KeyWindow::kUnbounded
                    : std::min(size, KeyWindow::kUnbounded);
  };
  const Tensor* past = call.in.past_key;
  return {.offset = past != nullptr ? past->shape()[2] : 0,
          .left = bound(call.op.left_window_size),
          .right = call.op.is_causal ? 0 : bound(call.op.right_window_size),
          .ends_at_last_key = call.in.nonpad_kv_seqlen != nullptr};
}

}  // namespace tenon::ops

#endif  // TENON_OPS_ATTENTION_ATTENTION_WINDOW_H_

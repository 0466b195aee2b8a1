// MultiHeadAttention's padding and causal masks, as its kernels take them.

#ifndef TENON_OPS_CONTRIB_MULTI_HEAD_MASK_H_
#define TENON_OPS_CONTRIB_MULTI_HEAD_MASK_H_

#include <algorithm>
#include <cfloat>
#include <cstdint>

#include "ops/contrib/multi_head_attention_op.h"
#include "ops/core/kernel.h"
#include "ops/shared/attention/kv_cache.h"
#include "ops/shared/attention/masking.h"
#include "ops/shared/head_layout.h"
#include "ops/shared/host_device.h"

namespace tenon::ops {

class MultiHeadMask {
 public:
  explicit MultiHeadMask(const Call<MultiHeadAttentionOp>& call)
      : batch_(call.in.query.shape()[0]),
        queries_(call.in.query.shape()[1]),
        filter_(call.op.mask_filter_value) {
    const auto& in = call.in;
    const int64_t fresh = in.key.shape()[in.key.rank() - 2];
    const int64_t room = in.past_key != nullptr ? in.past_key->shape()[2] : 0;
    keys_ = in.past_sequence_length != nullptr ? room : room + fresh;
    cache_ = {
        .length = fresh, .room = room, .least_tokens = 0, .most_tokens = keys_};
    const auto covers = [&](int64_t keys) {
      cache_.least_tokens = std::max(cache_.least_tokens, keys);
      cache_.most_tokens = std::min(cache_.most_tokens, keys);
    };
    const Tensor* padding = in.key_padding_mask;
    // What is added to all scores of a row does not change their softmax.
    if (padding != nullptr &&
        (padding->rank() != 2 || padding->shape()[1] != 1)) {
      padding_rank_ = padding->rank();
      padding_length_ = padding->shape().back();
      if (padding_rank_ > 1) covers(padding_length_);
    }
    if (const Tensor* bias = in.attention_bias) {
      bias_strides_ = HeadStrides::Broadcasting(bias->shape());
      bias_heads_ = bias->shape()[1];
      bias_length_ = bias->shape()[3];
      if (bias_length_ != 1) covers(bias_length_);
    }
    // A single query is the last, which sees every key.
    is_causal_ = call.op.unidirectional && queries_ > 1;
    // ONNX Runtime gives later keys a finite bias, in all rows but the last.
    // Skipping them is the same, unless the earlier keys may be hidden as
    // deeply, or the last query has later ones, or their scores are asked for.
    needs_causal_bias_ =
        is_causal_ &&
        (in.attention_bias != nullptr || fresh > queries_ ||
         call.out.qk != nullptr || (padding_rank_ > 0 && filter_ <= -FLT_MAX));
    has_rows_ = in.attention_bias != nullptr || needs_causal_bias_ ||
                padding_rank_ == 3;
  }

  int64_t keys() const { return keys_; }
  // It allows only as many tokens as the masks cover.
  const CacheRule& cache() const { return cache_; }

  KeyWindow Window(int64_t past) const {
    if (!is_causal_ || needs_causal_bias_) return {};
    return {.offset = past, .right = 0};
  }

  // That of the padding, the attention bias and any causal bias as one. It is
  // empty if there is nothing to join.
  Shape JoinedShape() const {
    if (padding_rank_ == 0 && !needs_causal_bias_) return {};
    return {batch_, bias_heads_, has_rows_ ? queries_ : 1, keys_};
  }

  struct Row {
    int64_t sample;
    int64_t query;
    int64_t bias_offset;
  };

  TENON_HOST_DEVICE Row JoinedRow(int64_t row) const {
    const int64_t rows = has_rows_ ? queries_ : 1, head = row / rows,
                  sample = head / bias_heads_, query = row % rows;
    return {sample, query,
            bias_strides_.Offset(sample, head % bias_heads_, query)};
  }

  // `read_bias` takes an offset in the attention bias.
  template <typename ReadBias>
  TENON_HOST_DEVICE float Joined(const Row& row, int64_t key, int64_t past,
                                 const int32_t* padding,
                                 ReadBias read_bias) const {
    const bool is_later = needs_causal_bias_ && row.query + 1 < queries_ &&
                          key > past + row.query;
    const float own = is_later                       ? -FLT_MAX
                      : IsPadding(padding, row, key) ? filter_
                                                     : 0;
    if (bias_length_ == 1) return own + read_bias(row.bias_offset);
    return key < bias_length_ ? own + read_bias(row.bias_offset + key) : own;
  }

 private:
  TENON_HOST_DEVICE bool IsPadding(const int32_t* padding, const Row& row,
                                   int64_t key) const {
    if (padding_rank_ == 0) return false;
    if (padding_rank_ == 1)
      return key >= padding[row.sample] || (padding_length_ == 2 * batch_ &&
                                            key < padding[batch_ + row.sample]);
    const int64_t line =
        padding_rank_ == 2 ? row.sample : row.sample * queries_ + row.query;
    return key >= padding_length_ || padding[line * padding_length_ + key] <= 0;
  }

  int64_t batch_;
  int64_t queries_;
  int64_t keys_;  // With the free rows of a shared buffer.
  float filter_;
  CacheRule cache_;
  size_t padding_rank_ = 0;
  int64_t padding_length_ = 0;
  HeadStrides bias_strides_;
  int64_t bias_heads_ = 1;
  int64_t bias_length_ = 0;
  bool is_causal_;
  bool needs_causal_bias_;
  bool has_rows_;  // Whether the joined mask differs by query.
};

}  // namespace tenon::ops

#endif  // TENON_OPS_CONTRIB_MULTI_HEAD_MASK_H_

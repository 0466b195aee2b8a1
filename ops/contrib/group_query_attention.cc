#include <algorithm>
#include "ops/attention/heads.h"
#include "ops/contrib/group_query_attention_op.h"
#include "ops/core/expected_shape.h"

namespace tenon::ops {

namespace {

using Node = Infer<GroupQueryAttentionOp>;

Dim NewKeys(const Node& node) {
  return (node.in.key != nullptr ? *node.in.key : node.in.query).dims()[1];
}

// The heads of the queries.
Result<Heads> CheckOperands(const Node& node) {
  const auto& in = node.in;
  if ((in.key == nullptr) != (in.value == nullptr))
    return Invalid("key and value must be given together");
  const int64_t kv_heads = node.op.kv_num_heads;
  TENON_ASSIGN(Heads q, Heads::Of(in.query.dims(), "num_heads",
                                  node.op.num_heads +
                                      (in.key == nullptr ? 2 * kv_heads : 0)));
  q.count = node.op.num_heads;
  const Heads kv = {q.batch, kv_heads, NewKeys(node), q.size};
  if (Conflict(kv.length, q.length) && Conflict(kv.length, 0))
    return Invalid("there are ", q.length, " queries but ", kv.length,
                   " new keys");
  TENON_TRY(ExpectShape("key", in.key, kv.WithRank(3)));
  TENON_TRY(ExpectShape("value", in.value, kv.WithRank(3)));
  if (Conflict(Product(in.seqlens_k.dims()), q.batch))
    return Invalid("seqlens_k must have an element for each of ", q.batch,
                   " samples");
  TENON_TRY(ExpectShape("head_sink", in.head_sink, {q.count}));
  if (in.k_scale != nullptr || in.v_scale != nullptr)
    return Unsupported(
        "k_scale and v_scale are for a quantised KV cache, which is not "
        "supported");
  if ((in.q_norm_weight == nullptr) != (in.k_norm_weight == nullptr))
    return Invalid("q_norm_weight and k_norm_weight must be given together");
  TENON_TRY(ExpectShape("q_norm_weight", in.q_norm_weight, {q.size}));
  TENON_TRY(ExpectShape("k_norm_weight", in.k_norm_weight, {q.size}));
  return Attend(q, kv, kv);
}

// The rows of the present.
Result<Dim> CheckCache(const Node& node, const Heads& q, Dim room, Dim total) {
  const int64_t window = node.op.local_window_size;
  if (!node.op.causal && window >= 0)
    return Invalid("local_window_size needs causal attention");
  const bool is_borrowed = NewKeys(node) == 0 && Conflict(q.length, 0);
  if (is_borrowed && Conflict(Max(room, total), room))
    return Invalid("there are no new keys, and a past of ", room,
                   " does not hold a total_sequence_length of ", total);
  if (!node.op.sliding_window_cache) return Max(room, total);
  if (is_borrowed) return Unsupported("sliding_window_cache needs new keys");
  if (window < 1 || (room.is_number() && room.number() < window))
    return Invalid(
        "sliding_window_cache needs a local_window_size from 1 to the past's ",
        room, ", not ", window);
  return room;
}

Status CheckRotation(const Node& node, const Heads& q) {
  const auto& in = node.in;
  if (in.cos_cache == nullptr || in.sin_cache == nullptr)
    return Invalid("do_rotary needs cos_cache and sin_cache");
  const Dim turned = 2 * in.cos_cache->dims()[1];
  if (Conflict(Max(turned, q.size), q.size))
    return Invalid("a head of ", q.size, " elements cannot turn ", turned);
  TENON_TRY(ExpectShape("sin_cache", in.sin_cache, in.cos_cache->dims()));
  return ExpectShape("position_ids", in.position_ids, {q.batch, q.length});
}

}  // namespace

Status InferGroupQueryAttention(const Node& node) {
  const auto& in = node.in;
  TENON_ASSIGN(const Heads q, CheckOperands(node));
  if (node.op.do_rotary) TENON_TRY(CheckRotation(node, q));
  if ((in.past_key == nullptr) != (in.past_value == nullptr))
    return Invalid("past_key and past_value must be given together");
  Heads cache = {q.batch, node.op.kv_num_heads,
                 in.past_key != nullptr ? in.past_key->dims()[2] : 0, q.size};
  TENON_TRY(ExpectShape("past_key", in.past_key, cache.WithRank(4)));
  TENON_TRY(ExpectShape("past_value", in.past_value, cache.WithRank(4)));

  const Dims total =
      in.total_sequence_length.Integers().value_or(Dims{Dim::Unknown()});
  if (total.size() != 1)
    return Invalid("total_sequence_length must be one number");
  if (Conflict(Max(total[0], q.length), total[0]))
    return Invalid("total_sequence_length is ", total[0], ", but there are ",
                   q.length, " new tokens");
  if (const Fact* bias = in.attention_bias) {
    TENON_TRY(
        CheckBroadcastsTo(bias->dims(), {q.batch, q.count, q.length, total[0]})
            .At("input attention_bias"));
  }
  TENON_ASSIGN(cache.length, CheckCache(node, q, cache.length, total[0]));
  node.out.output.shape = q.WithRank(3);
  for (Fact* present : {node.out.present_key, node.out.present_value})
    if (present != nullptr) present->shape = cache.WithRank(4);
  if (Fact* scores = node.out.output_qk) {
    if (node.op.qk_output == 0)
      return Invalid("output_qk needs a qk_output of 1 or 2");
    scores->shape = Dims{q.batch, q.count, q.length, total[0]};
  }
  return Ok();
}

// As if every sample were as long as the longest.
double GroupQueryAttentionWork(const Sized<GroupQueryAttentionOp>& node) {
  const double queries = work::Extent(&node.in.query, 1);
  double keys =
      std::max<double>(*node.in.total_sequence_length.data<int32_t>(), queries);
  if (node.op.causal) keys -= (queries - 1) / 2;
  if (node.op.local_window_size > 0)
    keys = std::min<double>(keys, node.op.local_window_size);
  return 4 * work::Size(&node.out.output) * keys;
}

}  // namespace tenon::ops

#include "ops/attention/heads.h"
#include "ops/contrib/group_query_attention_op.h"
#include "ops/core/expected_shape.h"

namespace tenon::ops {

namespace {

using Node = Infer<GroupQueryAttentionOp>;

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
  const Heads kv = {q.batch, kv_heads, q.length, q.size};
  TENON_TRY(ExpectShape("key", in.key, kv.WithRank(3)));
  TENON_TRY(ExpectShape("value", in.value, kv.WithRank(3)));
  if (Conflict(Product(in.seqlens_k.dims()), q.batch))
    return Invalid("seqlens_k must have an element for each of ", q.batch,
                   " samples");
  TENON_TRY(ExpectShape("head_sink", in.head_sink, {q.count}));
  return Attend(q, kv, kv);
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
  cache.length = Max(cache.length, total[0]);
  node.out.output.shape = q.WithRank(3);
  node.out.present_key.shape = node.out.present_value.shape = cache.WithRank(4);
  return Ok();
}

}  // namespace tenon::ops

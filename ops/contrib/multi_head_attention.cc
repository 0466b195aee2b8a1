#include "ops/attention/heads.h"
#include "ops/contrib/multi_head_attention_op.h"
#include "ops/core/expected_shape.h"

namespace tenon::ops {

namespace {

Status CheckPadding(const Fact* mask, const Heads& q, Dim keys) {
  if (mask == nullptr) return Ok();
  Dims expected = {q.batch, q.length, keys};
  if (mask->rank() == 2) {
    // One column weighs on all keys alike, for all samples or for each.
    const Dims& given = mask->dims();
    if (!Conflict(given[1], 1) &&
        !(Conflict(given[0], 1) && Conflict(given[0], q.batch)))
      return Ok();
    expected = {q.batch, keys};
  }
  if (mask->rank() == 1) {
    const Dim entries = mask->dims()[0];
    if (!Conflict(entries, q.batch) || !Conflict(entries, 3 * q.batch + 2))
      return Ok();
    expected = {2 * q.batch};
  }
  return ExpectShape("key_padding_mask", mask, expected);
}

}  // namespace

Status InferMultiHeadAttention(const Infer<MultiHeadAttentionOp>& node) {
  const auto& in = node.in;
  if (in.key.rank() != in.value.rank())
    return Invalid("key and value must have one rank");
  if ((in.past_key == nullptr) != (in.past_value == nullptr))
    return Invalid("past_key and past_value must be given together");
  const int64_t count = node.op.num_heads;
  TENON_ASSIGN(const Heads q, Heads::Of(in.query.dims(), "num_heads", count));
  TENON_ASSIGN(Heads k, Heads::Of(in.key.dims(), "num_heads", count));
  TENON_ASSIGN(Heads v, Heads::Of(in.value.dims(), "num_heads", count));
  TENON_ASSIGN(const Heads y, Attend(q, k, v));
  TENON_TRY(ExpectShape("bias", in.bias, {count * (q.size + k.size + v.size)}));

  const Dim fresh = k.length;
  k.length = v.length = in.past_key != nullptr ? in.past_key->dims()[2] : 0;
  TENON_TRY(ExpectShape("past_key", in.past_key, k.WithRank(4)));
  TENON_TRY(ExpectShape("past_value", in.past_value, v.WithRank(4)));
  Dim keys = Dim::Unknown();
  if (const Fact* count = in.past_sequence_length) {
    if (in.past_key == nullptr || Conflict(Product(count->dims()), 1))
      return Invalid(
          "past_sequence_length must be one number, and needs a past");
    if (Conflict(Max(fresh, k.length), k.length))
      return Invalid(fresh, " new keys do not fit in a past of ", k.length);
  } else {
    keys = k.length = v.length = k.length + fresh;
  }
  TENON_TRY(CheckPadding(in.key_padding_mask, q, keys));
  if (const Fact* bias = in.attention_bias) {
    TENON_TRY(CheckBroadcastsTo(bias->dims(), {q.batch, count, q.length, keys})
                  .At("input attention_bias"));
  }
  node.out.output.shape = y.WithRank(3);
  if (Fact* present = node.out.present_key) present->shape = k.WithRank(4);
  if (Fact* present = node.out.present_value) present->shape = v.WithRank(4);
  if (Fact* scores = node.out.qk) {
    if (in.past_sequence_length != nullptr)
      return Unsupported("qk cannot be given with a past_sequence_length");
    scores->shape = Dims{q.batch, q.count, q.length, keys};
  }
  return Ok();
}

}  // namespace tenon::ops

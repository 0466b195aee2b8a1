#include "ops/attention/attention_op.h"
#include "ops/attention/heads.h"
#include "ops/core/expected_shape.h"

namespace tenon::ops {

namespace {

Status CheckMask(const Fact* mask, Dims scores) {
  if (mask == nullptr || mask->rank() == 0) return Ok();
  const Dim covered = mask->dims().back();
  if (!Conflict(covered, scores.back()) ||
      covered.number() < scores.back().number()) {
    scores.back() = covered;
  }
  return CheckBroadcastsTo(mask->dims(), scores).At("input attn_mask");
}

// How many tokens the cache holds.
Result<Dim> PastLength(const Infer<AttentionOp>& node, Heads k, Heads v) {
  const Fact* past_key = node.in.past_key;
  if ((past_key == nullptr) != (node.in.past_value == nullptr)) {
    return Invalid("past_key and past_value must be given together");
  }
  if (past_key == nullptr) return 0;
  if (node.in.nonpad_kv_seqlen != nullptr) {
    return Invalid("nonpad_kv_seqlen cannot be given with past_key");
  }
  k.length = v.length = past_key->dims()[2];
  TENON_TRY(ExpectShape("past_key", past_key, k.WithRank(4)));
  TENON_TRY(ExpectShape("past_value", node.in.past_value, v.WithRank(4)));
  return k.length;
}

}  // namespace

Status InferAttention(const Infer<AttentionOp>& node) {
  const AttentionOp& op = node.op;
  const size_t rank = node.in.q.rank();
  if (node.in.k.rank() != rank || node.in.v.rank() != rank) {
    return Invalid("Q, K and V must have one rank");
  }
  TENON_TRY(CheckSoftmaxPrecision(op.softmax_precision));
  TENON_ASSIGN(const Heads q,
               Heads::Of(node.in.q.dims(), "q_num_heads", op.q_num_heads));
  TENON_ASSIGN(Heads k,
               Heads::Of(node.in.k.dims(), "kv_num_heads", op.kv_num_heads));
  TENON_ASSIGN(Heads v,
               Heads::Of(node.in.v.dims(), "kv_num_heads", op.kv_num_heads));
  TENON_ASSIGN(const Heads y, Attend(q, k, v));
  TENON_ASSIGN(const Dim past, PastLength(node, k, v));
  k.length = v.length = past + k.length;

  const Dims scores = {q.batch, q.count, q.length, k.length};
  TENON_TRY(CheckMask(node.in.attn_mask, scores));
  TENON_TRY(
      ExpectShape("nonpad_kv_seqlen", node.in.nonpad_kv_seqlen, {q.batch}));

  node.out.y.shape = y.WithRank(rank);
  if (Fact* present = node.out.present_key) present->shape = k.WithRank(4);
  if (Fact* present = node.out.present_value) present->shape = v.WithRank(4);
  if (Fact* output = node.out.qk_matmul_output) output->shape = scores;
  return Ok();
}

}  // namespace tenon::ops

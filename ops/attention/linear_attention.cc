#include <string_view>

#include "ops/attention/heads.h"
#include "ops/attention/linear_attention_op.h"
#include "ops/core/expected_shape.h"

namespace tenon::ops {

namespace {

Status CheckPresence(std::string_view name, const Fact* input, bool needed) {
  if ((input != nullptr) == needed) return Ok();
  return Invalid("this update_rule ", needed ? "needs" : "does not take",
                 " the input ", name);
}

// Each token has `few` or `many` of them.
Status CheckFactors(std::string_view name, const Fact* factors, const Heads& k,
                    Dim few, Dim many) {
  if (factors == nullptr) return Ok();
  const Dim count = factors->dims()[2];
  if (Conflict(count, few) && Conflict(count, many)) {
    return Invalid("the last axis of ", name, " must be ", few, " or ", many,
                   ", not ", count);
  }
  return ExpectShape(name, factors, {k.batch, k.length, count});
}

// With v_num_heads, queries and keys count as if they were repeated that often.
Status RepeatHeads(int64_t value_heads, Heads& q, Heads& k) {
  if (value_heads == 0) return Ok();
  if (q.count != k.count || value_heads % k.count.number() != 0) {
    return Invalid(
        "v_num_heads needs q_num_heads and kv_num_heads to be equal, and to "
        "divide it");
  }
  q.count = k.count = value_heads;
  return Ok();
}

}  // namespace

Status InferLinearAttention(const Infer<LinearAttentionOp>& node) {
  using Rule = LinearAttentionOp::UpdateRule;
  const LinearAttentionOp& op = node.op;
  const Fact* past = node.in.past_state;
  node.out.present_state.type = past ? past->type : node.in.query.type;
  Fact* const states = node.out.states;
  if (states != nullptr) states->type = node.out.present_state.type;
  const bool both = op.update_rule == Rule::kGatedDelta;
  TENON_TRY(CheckPresence("decay", node.in.decay,
                          both || op.update_rule == Rule::kGated));
  TENON_TRY(CheckPresence("beta", node.in.beta,
                          both || op.update_rule == Rule::kDelta));
  if (!AllRanked(node.inputs)) return Ok();

  TENON_ASSIGN(Heads q,
               Heads::Of(node.in.query.dims(), "q_num_heads", op.q_num_heads));
  TENON_ASSIGN(Heads k,
               Heads::Of(node.in.key.dims(), "kv_num_heads", op.kv_num_heads));
  TENON_TRY(RepeatHeads(op.v_num_heads, q, k));
  TENON_ASSIGN(const Heads v, Heads::Of(node.in.value.dims(), "kv_num_heads",
                                        k.count.number()));
  TENON_ASSIGN(const Heads output, Attend(q, k, v));
  if (Conflict(q.length, k.length)) {
    return Invalid("there are ", q.length, " queries for ", k.length, " keys");
  }
  const Dims state = {q.batch, k.count, k.size, v.size};
  TENON_TRY(ExpectShape("past_state", past, state));
  TENON_TRY(CheckFactors("decay", node.in.decay, k, k.count, k.count * k.size));
  TENON_TRY(CheckFactors("beta", node.in.beta, k, 1, k.count));
  node.out.output.shape = output.WithRank(3);
  node.out.present_state.shape = state;
  if (states != nullptr)
    states->shape = {q.batch, q.length, k.count, k.size, v.size};
  return Ok();
}

}  // namespace tenon::ops

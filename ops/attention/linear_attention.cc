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

}  // namespace

Status InferLinearAttention(const Infer<LinearAttentionOp>& node) {
  using Rule = LinearAttentionOp::UpdateRule;
  const LinearAttentionOp& op = node.op;
  const Fact* past = node.in.past_state;
  node.out.present_state.type = past ? past->type : node.in.query.type;
  const bool both = op.update_rule == Rule::kGatedDelta;
  TENON_TRY(CheckPresence("decay", node.in.decay,
                          both || op.update_rule == Rule::kGated));
  TENON_TRY(CheckPresence("beta", node.in.beta,
                          both || op.update_rule == Rule::kDelta));
  if (!AllRanked(node.inputs)) return Ok();

  TENON_ASSIGN(const Heads q,
               Heads::Of(node.in.query.dims(), "q_num_heads", op.q_num_heads));
  TENON_ASSIGN(const Heads k,
               Heads::Of(node.in.key.dims(), "kv_num_heads", op.kv_num_heads));
  TENON_ASSIGN(const Heads v, Heads::Of(node.in.value.dims(), "kv_num_heads",
                                        op.kv_num_heads));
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
  return Ok();
}

}  // namespace tenon::ops

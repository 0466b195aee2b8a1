#include <algorithm>

#include "ops/attention/linear_attention_op.h"
#include "ops/contrib/linear_attention_op.h"

namespace tenon::ops {
namespace {

using Contrib = domain_com_microsoft::LinearAttentionOp;
using Standard = ops::LinearAttentionOp;

Standard AsStandard(const Contrib& op) {
  // The two specs list the rules in one order.
  return {
      .q_num_heads = op.q_num_heads,
      .kv_num_heads = std::min(op.q_num_heads, op.kv_num_heads),
      .update_rule = static_cast<Standard::UpdateRule>(op.update_rule),
      .scale = op.scale,
      .v_num_heads = op.kv_num_heads > op.q_num_heads ? op.kv_num_heads : 0};
}

}  // namespace

Status InferLinearAttention(const Infer<Contrib>& node) {
  const Standard standard = AsStandard(node.op);
  return Standard::kBehavior.relation(&standard, node);
}

Result<ValueIds> ExpandLinearAttention(const Expansion<Contrib>& node,
                                       Rewriter& rewriter) {
  const auto& [op, in, out] = node;
  const ValueIds results =
      rewriter.Emit(AsStandard(op),
                    {in.query, in.key, in.value, OrNone(in.past_state),
                     OrNone(in.decay), OrNone(in.beta)},
                    {true, true});
  return ValueIds{results[0], results[1]};
}

}  // namespace tenon::ops

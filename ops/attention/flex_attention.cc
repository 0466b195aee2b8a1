#include <optional>
#include <vector>

#include "ops/attention/flex_attention_op.h"
#include "ops/attention/heads.h"

namespace tenon::ops {

namespace {

Status InferModifier(const Inference& inference, std::optional<Body> body,
                     const Fact& scores) {
  if (!body) return Ok();
  TENON_ASSIGN(const std::vector<Fact> results,
               inference.infer_body(*body, {&scores, 1}));
  if (results.size() != 1) {
    return Invalid("it must have one output, not ", results.size());
  }
  if (results[0].type != scores.type) {
    return Invalid("it must give ", scores.type, ", not ", results[0].type);
  }
  return Ok();
}

}  // namespace

Status InferFlexAttention(const Infer<FlexAttentionOp>& node) {
  TENON_TRY(CheckSoftmaxPrecision(node.op.softmax_precision));
  const ElementType type = node.in.q.type.element;
  Fact scores = {.type = {node.op.softmax_precision.value_or(
                     IsNarrowFloat(type) ? ElementType::kFloat32 : type)}};
  if (AllRanked(node.inputs)) {
    TENON_ASSIGN(const Heads q, Heads::Of(node.in.q.dims()));
    TENON_ASSIGN(const Heads k, Heads::Of(node.in.k.dims()));
    TENON_ASSIGN(const Heads v, Heads::Of(node.in.v.dims()));
    TENON_ASSIGN(const Heads y, Attend(q, k, v));
    node.out.y.shape = y.WithRank(4);
    scores.shape = {q.batch, q.count, q.length, k.length};
  }
  TENON_TRY(InferModifier(node, node.op.score_mod, scores).At("score_mod"));
  return InferModifier(node, node.op.prob_mod, scores).At("prob_mod");
}

}  // namespace tenon::ops

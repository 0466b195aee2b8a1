#include "ops/attention/causal_conv_with_state_op.h"
#include "ops/contrib/causal_conv_with_state_op.h"

namespace tenon::ops {
namespace {

using Contrib = domain_com_microsoft::CausalConvWithStateOp;
using Standard = ops::CausalConvWithStateOp;

Standard AsStandard(const Contrib& op) {
  return {.activation = op.activation == Contrib::Activation::kNone
                            ? Standard::Activation::kNone
                            : Standard::Activation::kSilu,
          .dilation = op.dilation};
}

}  // namespace

Status InferCausalConvWithState(const Infer<Contrib>& node) {
  const Standard standard = AsStandard(node.op);
  return Standard::kBehavior.relation(&standard, node);
}

Result<ValueIds> ExpandCausalConvWithState(const Expansion<Contrib>& node,
                                           Rewriter& rewriter) {
  const auto& [op, in, out] = node;
  return rewriter.Emit(
      AsStandard(op),
      {in.input, in.weight, OrNone(in.bias), OrNone(in.past_state)},
      {true, true});
}

}  // namespace tenon::ops

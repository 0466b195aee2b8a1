#include "ops/attention/causal_conv_with_state_op.h"
#include "ops/contrib/causal_conv_with_state_op.h"

namespace tenon::ops {
namespace {

using ContribConv = domain_com_microsoft::CausalConvWithStateOp;
using StandardConv = ops::CausalConvWithStateOp;

StandardConv AsStandard(const ContribConv& op) {
  return {.activation = op.activation == ContribConv::Activation::kNone
                            ? StandardConv::Activation::kNone
                            : StandardConv::Activation::kSilu,
          .dilation = op.dilation};
}

}  // namespace

Status InferCausalConvWithState(const Infer<ContribConv>& node) {
  const StandardConv standard = AsStandard(node.op);
  return StandardConv::kBehavior.relation(&standard, node);
}

Result<ValueIds> ExpandCausalConvWithState(const Expansion<ContribConv>& node,
                                           Rewriter& rewriter) {
  const auto& [op, in, out] = node;
  return rewriter.Emit(
      AsStandard(op),
      {in.input, in.weight, OrNone(in.bias), OrNone(in.past_state)},
      {true, true});
}

}  // namespace tenon::ops

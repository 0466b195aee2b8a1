#include "ops/attention/causal_conv_with_state_op.h"
#include "ops/core/expected_shape.h"

namespace tenon::ops {

Status InferCausalConvWithState(const Infer<CausalConvWithStateOp>& node) {
  const Dims& input = node.in.input.dims();
  const Dim channels = input[1];
  const Dim taps = node.in.weight.dims()[2];
  if (taps == 0) return Invalid("the weight must have at least one tap");
  const Dim memory = (taps - 1) * node.op.dilation;
  if (taps.is_number() && !memory.is_number())
    return Invalid("a dilation of ", node.op.dilation, " is too large");
  const Dims state = {input[0], channels, memory};
  TENON_TRY(ExpectShape("weight", &node.in.weight, {channels, 1, taps}));
  TENON_TRY(ExpectShape("bias", node.in.bias, {channels}));
  TENON_TRY(ExpectShape("past_state", node.in.past_state, state));
  node.out.output.shape = input;
  node.out.present_state.shape = state;
  return Ok();
}

}  // namespace tenon::ops

#include "ops/core/kernel.h"
#include "ops/quant/channel_last_qlinear_conv_op.h"
#include "ops/quant/cpu_conv.h"

namespace tenon::ops {

class ChannelLastQLinearConvCpu {
 public:
  using Plan = IntegerConvolution::Plan;

  Status Create(const Setup<ChannelLastQLinearConvOp>& setup) {
    return conv_.Create(setup);
  }

  Result<Plan> Reshape(const Call<ChannelLastQLinearConvOp>& call) const {
    return conv_.Reshape(OperandsOf(call), SlidingWindow::Of(call.op),
                         call.op.group, call);
  }

  Status Run(const Call<ChannelLastQLinearConvOp>& call,
             const Plan& plan) const {
    conv_.Run(OperandsOf(call), plan, call);
    return Ok();
  }

 private:
  static QuantizedOperands OperandsOf(
      const Call<ChannelLastQLinearConvOp>& call) {
    return {.left = {call.in.x, &call.in.x_scale, &call.in.x_zero_point},
            .right = {call.in.w, &call.in.w_scale, &call.in.w_zero_point},
            .bias = call.in.b,
            .y = call.out.y,
            .y_scale = &call.in.y_scale,
            .y_zero_point = &call.in.y_zero_point};
  }

  IntegerConvolution conv_;
};

}  // namespace tenon::ops

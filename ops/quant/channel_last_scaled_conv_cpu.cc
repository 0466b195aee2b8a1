#include "ops/core/kernel.h"
#include "ops/quant/channel_last_scaled_conv_op.h"
#include "ops/quant/cpu_conv.h"

namespace tenon::ops {

class ChannelLastScaledConvCpu {
 public:
  using Plan = IntegerConvolution::Plan;

  Status Create(const Setup<ChannelLastScaledConvOp>& setup) {
    return conv_.Create(setup);
  }

  Result<Plan> Reshape(const Call<ChannelLastScaledConvOp>& call) const {
    return conv_.Reshape(ScaledLayerOperands(call), SlidingWindow::Of(call.op),
                         call.op.group, call);
  }

  Status Run(const Call<ChannelLastScaledConvOp>& call,
             const Plan& plan) const {
    conv_.Run(ScaledLayerOperands(call), plan, call);
    return Ok();
  }

 private:
  IntegerConvolution conv_;
};

}  // namespace tenon::ops

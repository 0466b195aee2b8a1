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
    return conv_.Reshape(QLinearConvOperands(call), SlidingWindow::Of(call.op),
                         call.op.group, call);
  }

  Status Run(const Call<ChannelLastQLinearConvOp>& call,
             const Plan& plan) const {
    conv_.Run(QLinearConvOperands(call), plan, call);
    return Ok();
  }

 private:
  IntegerConvolution conv_;
};

}  // namespace tenon::ops

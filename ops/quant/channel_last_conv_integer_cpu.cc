#include "ops/core/kernel.h"
#include "ops/quant/channel_last_conv_integer_op.h"
#include "ops/quant/cpu_conv.h"

namespace tenon::ops {

class ChannelLastConvIntegerCpu {
 public:
  using Plan = IntegerConvolution::Plan;

  Status Create(const Setup<ChannelLastConvIntegerOp>& setup) {
    return conv_.Create(setup);
  }

  Result<Plan> Reshape(const Call<ChannelLastConvIntegerOp>& call) const {
    return conv_.Reshape(ConvIntegerOperands(call), SlidingWindow::Of(call.op),
                         call.op.group, call);
  }

  Status Run(const Call<ChannelLastConvIntegerOp>& call,
             const Plan& plan) const {
    conv_.Run(ConvIntegerOperands(call), plan, call);
    return Ok();
  }

 private:
  IntegerConvolution conv_;
};

}  // namespace tenon::ops

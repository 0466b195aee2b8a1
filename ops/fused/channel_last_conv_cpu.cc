#include "ops/core/kernel.h"
#include "ops/cpu/conv/conv.h"
#include "ops/fused/channel_last_conv_op.h"
#include "ops/fused/cpu_convolution.h"

namespace tenon::ops {

template <typename T>
struct ChannelLastConvCpu
    : CpuConvolution<ChannelLastConvOp, T, cpu::ConvPlan<T>> {
  using Plan = ChannelLastConvCpu::CpuConvolution::Plan;

  Status Create(const Setup<ChannelLastConvOp>& setup) {
    return this->filters_.Create(setup, setup.in.w, setup.op.group);
  }

  Result<Plan> Reshape(const Call<ChannelLastConvOp>& call) const {
    return this->MakePlan(call);
  }
};

}  // namespace tenon::ops

#include "ops/core/epilogue_of.h"
#include "ops/core/kernel.h"
#include "ops/core/window/window_of.h"
#include "ops/fused/channel_last_conv_op.h"
#include "ops/fused/cuda_convolution.h"

namespace tenon::ops {

template <typename T>
struct ChannelLastConvCuda
    : CudaConvolution<ChannelLastConvOp, T, /*kTransposed=*/false> {
  using Plan = ChannelLastConvCuda::CudaConvolution::Plan;

  Result<Plan> Reshape(const Call<ChannelLastConvOp>& call) const {
    return this->MakePlan(
        call,
        WindowOf(SlidingWindow::Of(call.op), call.in.w.shape().slice(2),
                 call.in.x.shape(), call.out.y.shape()),
        cuda::FusionOf(call, ActivationOf(call.op.activation)));
  }

  Status Run(const Call<ChannelLastConvOp>& call, const Plan& plan) const {
    return this->Convolve(call, plan, EpilogueOf<T>(call));
  }
};

}  // namespace tenon::ops

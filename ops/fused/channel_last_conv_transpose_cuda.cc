#include "ops/core/kernel.h"
#include "ops/core/window/window_of.h"
#include "ops/fused/channel_last_conv_transpose_op.h"
#include "ops/fused/cuda_convolution.h"

namespace tenon::ops {

template <typename T>
struct ChannelLastConvTransposeCuda
    : CudaConvolution<ChannelLastConvTransposeOp, T, /*kTransposed=*/true> {
  using Plan = ChannelLastConvTransposeCuda::CudaConvolution::Plan;

  Result<Plan> Reshape(const Call<ChannelLastConvTransposeOp>& call) const {
    return this->MakePlan(
        call,
        WindowOf(TransposedWindow::Of(call.op, call.in.x.rank()),
                 call.in.w.shape().slice(2), call.in.x.shape(),
                 call.out.y.shape()),
        {.bias = call.in.b != nullptr});
  }

  Status Run(const Call<ChannelLastConvTransposeOp>& call,
             const Plan& plan) const {
    return this->Convolve(call, plan, {.bias = DataOrNull<T>(call.in.b)});
  }
};

}  // namespace tenon::ops

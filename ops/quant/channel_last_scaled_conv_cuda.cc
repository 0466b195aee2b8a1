#include "ops/fused/cuda_integer_product.h"
#include "ops/quant/channel_last_scaled_conv_op.h"

namespace tenon::ops {

using ChannelLastScaledConvCuda =
    CudaIntegerConvolution<ChannelLastScaledConvOp, ScaledLayerOperands>;

}  // namespace tenon::ops

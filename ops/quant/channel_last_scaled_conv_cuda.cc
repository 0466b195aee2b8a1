#include "ops/quant/channel_last_scaled_conv_op.h"
#include "ops/quant/cuda_integer_product.h"

namespace tenon::ops {

using ChannelLastScaledConvCuda =
    CudaIntegerConvolution<ChannelLastScaledConvOp, ScaledLayerOperands>;

}  // namespace tenon::ops

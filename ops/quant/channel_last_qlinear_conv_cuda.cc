#include "ops/fused/cuda_integer_product.h"
#include "ops/quant/channel_last_qlinear_conv_op.h"

namespace tenon::ops {

using ChannelLastQLinearConvCuda =
    CudaIntegerConvolution<ChannelLastQLinearConvOp, QLinearConvOperands>;

}  // namespace tenon::ops

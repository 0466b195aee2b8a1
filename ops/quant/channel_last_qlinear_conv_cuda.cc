#include "ops/quant/channel_last_qlinear_conv_op.h"
#include "ops/quant/cuda_integer_product.h"

namespace tenon::ops {

using ChannelLastQLinearConvCuda =
    CudaIntegerConvolution<ChannelLastQLinearConvOp, QLinearConvOperands>;

}  // namespace tenon::ops

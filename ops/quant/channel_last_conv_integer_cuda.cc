#include "ops/fused/cuda_integer_product.h"
#include "ops/quant/channel_last_conv_integer_op.h"

namespace tenon::ops {

using ChannelLastConvIntegerCuda =
    CudaIntegerConvolution<ChannelLastConvIntegerOp, ConvIntegerOperands>;

}  // namespace tenon::ops

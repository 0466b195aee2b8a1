#include "ops/quant/channel_last_conv_integer_op.h"
#include "ops/quant/cuda_integer_product.h"

namespace tenon::ops {

using ChannelLastConvIntegerCuda =
    CudaIntegerConvolution<ChannelLastConvIntegerOp, ConvIntegerOperands>;

}  // namespace tenon::ops

#include "ops/quant/cuda_integer_product.h"
#include "ops/quant/integer_linear_op.h"

namespace tenon::ops {

using IntegerLinearCuda =
    CudaIntegerMatMul<IntegerLinearOp, ScaledLayerOperands>;

}  // namespace tenon::ops

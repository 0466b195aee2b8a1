#include "ops/quant/cuda_integer_product.h"

namespace tenon::ops {

using IntegerLinearCuda =
    CudaIntegerMatMul<IntegerLinearOp, ScaledLayerOperands>;

}  // namespace tenon::ops

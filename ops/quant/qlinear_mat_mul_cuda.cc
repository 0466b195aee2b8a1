#include "ops/quant/cuda_integer_product.h"

namespace tenon::ops {

using QLinearMatMulCuda =
    CudaIntegerMatMul<QLinearMatMulOp, QLinearMatMulOperands>;

}  // namespace tenon::ops

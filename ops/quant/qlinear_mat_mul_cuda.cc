#include "ops/fused/cuda_integer_product.h"
#include "ops/quant/qlinear_mat_mul_op.h"

namespace tenon::ops {

using QLinearMatMulCuda =
    CudaIntegerMatMul<QLinearMatMulOp, QLinearMatMulOperands>;

}  // namespace tenon::ops

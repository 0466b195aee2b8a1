#include "ops/fused/cuda_integer_product.h"
#include "ops/quant/mat_mul_integer_op.h"

namespace tenon::ops {

using MatMulIntegerCuda =
    CudaIntegerMatMul<MatMulIntegerOp, MatMulIntegerOperands>;

}  // namespace tenon::ops

#include "ops/quant/cuda_integer_product.h"

namespace tenon::ops {

using MatMulIntegerCuda =
    CudaIntegerMatMul<MatMulIntegerOp, MatMulIntegerOperands>;

}  // namespace tenon::ops

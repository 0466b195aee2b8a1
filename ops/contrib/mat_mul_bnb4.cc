#include "ops/contrib/block_quantized_shapes.h"
#include "ops/contrib/mat_mul_bnb4_op.h"

namespace tenon::ops {

Status InferMatMulBnb4(const Infer<MatMulBnb4Op>& node) {
  const int64_t codes = node.op.n * node.op.k;
  TENON_TRY(ExpectSize("B", &node.in.b, CeilDiv(codes, 2)));
  TENON_TRY(ExpectSize("absmax", &node.in.absmax,
                       CeilDiv(codes, node.op.block_size)));
  return InferBlockQuantizedMatMul(node);
}

}  // namespace tenon::ops

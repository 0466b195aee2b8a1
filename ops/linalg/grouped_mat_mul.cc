#include "ops/core/expected_shape.h"
#include "ops/core/mat_mul_shape.h"
#include "ops/linalg/grouped_mat_mul_op.h"

namespace tenon::ops {

Status InferGroupedMatMul(const Infer<GroupedMatMulOp>& node) {
  const Dims& weights = node.in.weights.dims();
  TENON_ASSIGN(
      const Dims product,
      MatMulShape(node.in.input.dims(),
                  TransposedIf(node.op.trans_b, {weights[1], weights[2]})));
  const Dim selections = node.in.group_indices.dims()[1];
  TENON_TRY(ExpectShape("group_indices", &node.in.group_indices,
                        {product[0], selections}));
  TENON_TRY(ExpectShape("bias", node.in.bias, {weights[0], product[1]}));
  node.out.output.shape = Dims{product[0], selections, product[1]};
  return Ok();
}

}  // namespace tenon::ops

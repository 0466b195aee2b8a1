#include "ops/core/mat_mul_shape.h"
#include "ops/fused/permute.h"
#include "ops/fused/permuted_mat_mul_op.h"

namespace tenon::ops {

Status InferPermutedMatMul(const Infer<PermutedMatMulOp>& node) {
  const PermutedMatMulOp& op = node.op;
  TENON_ASSIGN(const Dims a, Permute(node.in.a.dims(), "perm_a", op.perm_a, 2));
  TENON_ASSIGN(const Dims b, Permute(node.in.b.dims(), "perm_b", op.perm_b, 2));
  TENON_ASSIGN(const Dims product, MatMulShape(a, b));
  TENON_ASSIGN(node.out.y.shape, Permute(product, "perm_y", op.perm_y, 1));
  return Ok();
}

double PermutedMatMulWork(const Sized<PermutedMatMulOp>& node) {
  return 2 * work::Size(&node.out.y) *
         work::Extent(&node.in.a, node.op.perm_a.back());
}

}  // namespace tenon::ops

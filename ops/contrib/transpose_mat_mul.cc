#include "ops/contrib/fused_mat_mul_op.h"
#include "ops/contrib/transpose_mat_mul_op.h"

namespace tenon::ops {

namespace {

FusedMatMulOp FusedMatMulOf(const TransposeMatMulOp& op) {
  return {.alpha = op.alpha, .trans_a = op.trans_a, .trans_b = op.trans_b};
}

}  // namespace

Status InferTransposeMatMul(const Infer<TransposeMatMulOp>& node) {
  const FusedMatMulOp fused = FusedMatMulOf(node.op);
  return FusedMatMulOp::kBehavior.relation(&fused, node);
}

Result<ValueIds> ExpandTransposeMatMul(const Expansion<TransposeMatMulOp>& node,
                                       Rewriter& rewriter) {
  return ValueIds{
      rewriter.Emit(FusedMatMulOf(node.op), {node.in.a, node.in.b})};
}

}  // namespace tenon::ops

#include <algorithm>
#include <utility>

#include "ops/contrib/fused_mat_mul_op.h"
#include "ops/contrib/scalar_like.h"
#include "ops/core/mat_mul_shape.h"
#include "ops/linalg/mat_mul_op.h"
#include "ops/tensor/move_axis_op.h"

namespace tenon::ops {

namespace {

Dims Arranged(Dims dims, bool batch, bool transposed) {
  if (dims.size() < 2) return dims;
  if (batch) std::rotate(dims.begin(), dims.begin() + 1, dims.end() - 1);
  if (transposed) std::swap(dims[dims.size() - 2], dims.back());
  return dims;
}

ValueId Arranged(Rewriter& rewriter, ValueId x, bool batch, bool transposed) {
  if (const Fact& fact = rewriter.fact(x); fact.shape && fact.rank() < 2)
    return x;
  if (batch) x = rewriter.Emit(MoveAxisOp{.source = 0, .destination = -2}, {x});
  if (transposed)
    x = rewriter.Emit(MoveAxisOp{.source = -1, .destination = -2}, {x});
  return x;
}

}  // namespace

Status InferFusedMatMul(const Infer<FusedMatMulOp>& node) {
  const FusedMatMulOp& op = node.op;
  TENON_ASSIGN(
      node.out.y.shape,
      MatMulShape(Arranged(node.in.a.dims(), op.trans_batch_a, op.trans_a),
                  Arranged(node.in.b.dims(), op.trans_batch_b, op.trans_b)));
  return Ok();
}

Result<ValueIds> ExpandFusedMatMul(const Expansion<FusedMatMulOp>& node,
                                   Rewriter& rewriter) {
  const FusedMatMulOp& op = node.op;
  const ValueId product = rewriter.Emit(
      MatMulOp{},
      {Arranged(rewriter, node.in.a, op.trans_batch_a, op.trans_a),
       Arranged(rewriter, node.in.b, op.trans_batch_b, op.trans_b)});
  return ValueIds{Times(rewriter, product, op.alpha)};
}

}  // namespace tenon::ops

#include <utility>

#include "ops/core/mat_mul_shape.h"
#include "ops/linalg/gemm_op.h"

namespace tenon::ops {

Status InferGemm(const Infer<GemmOp>& node) {
  Dims a = node.in.a.dims();
  if (node.op.trans_a && a.size() > 1)
    std::swap(a[a.size() - 2], a[a.size() - 1]);
  TENON_ASSIGN(node.out.y.shape,
               MatMulShape(a, TransposedIf(node.op.trans_b, node.in.b.dims())));
  if (node.in.c == nullptr) return Ok();
  return CheckBroadcastsTo(node.in.c->dims(), node.out.y.dims());
}

Result<ValueIds> RequireMatrix(Draft node, Rewriter& rewriter) {
  const Fact& a = rewriter.fact(node.inputs[0]);
  if (a.shape && a.rank() != 2) {
    return Invalid(
        "input A must have rank 2 before opset 29, but its shape is ",
        a.dims());
  }
  return rewriter.Finish(std::move(node));
}

}  // namespace tenon::ops

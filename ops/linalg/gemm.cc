#include "ops/linalg/gemm_op.h"
#include "ops/linalg/product_shape.h"

namespace tenon::ops {

Status InferGemm(const Infer<GemmOp>& node) {
  TENON_ASSIGN(node.out.y.shape,
               ProductShape(TransposedIf(node.op.trans_a, node.in.a.dims()),
                            TransposedIf(node.op.trans_b, node.in.b.dims())));
  if (node.in.c == nullptr) return Ok();
  return CheckBroadcastsTo(node.in.c->dims(), node.out.y.dims());
}

}  // namespace tenon::ops

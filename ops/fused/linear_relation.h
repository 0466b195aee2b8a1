// The relation that Linear and HalfLinear share.

#ifndef TENON_OPS_FUSED_LINEAR_RELATION_H_
#define TENON_OPS_FUSED_LINEAR_RELATION_H_

#include "ops/core/definition.h"
#include "ops/fused/residual.h"
#include "ops/linalg/product_shape.h"

namespace tenon::ops {

template <typename O>
Status InferLinearLayer(const Infer<O>& node) {
  const Dims w = TransposedIf(node.op.transposed, node.in.w.dims());
  TENON_ASSIGN(node.out.y.shape, ProductShape(node.in.x.dims(), w));
  if (node.in.b != nullptr && Conflict(node.in.b->dims()[0], w[1])) {
    return Invalid("a bias of shape ", node.in.b->dims(), " does not match ",
                   w[1], " outputs");
  }
  return CheckResidual(node.in.residual, node.out.y.dims());
}

}  // namespace tenon::ops

#endif  // TENON_OPS_FUSED_LINEAR_RELATION_H_

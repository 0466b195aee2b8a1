// The relation that Linear and its variants share.

#ifndef TENON_OPS_FUSED_LINEAR_RELATION_H_
#define TENON_OPS_FUSED_LINEAR_RELATION_H_

#include "ops/core/definition.h"
#include "ops/core/expected_shape.h"
#include "ops/core/mat_mul_shape.h"

namespace tenon::ops {

// The shape of x @ w + b.
inline Result<Dims> LayerShape(const Dims& x, const Fact& w, const Fact* b,
                               bool transposed) {
  const Dims weights = TransposedIf(transposed, w.dims());
  if (b != nullptr && Conflict(b->dims()[0], weights[1])) {
    return Invalid("a bias of shape ", b->dims(), " does not match ",
                   weights[1], " outputs");
  }
  return MatMulShape(x, weights);
}

template <typename O>
Status InferLinearLayer(const Infer<O>& node) {
  TENON_ASSIGN(node.out.y.shape, LayerShape(node.in.x.dims(), node.in.w,
                                            node.in.b, node.op.transposed));
  return ExpectShape("residual", node.in.residual, node.out.y.dims());
}

}  // namespace tenon::ops

#endif  // TENON_OPS_FUSED_LINEAR_RELATION_H_

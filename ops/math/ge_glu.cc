#include "ops/core/expected_shape.h"
#include "ops/math/ge_glu_op.h"
#include "ops/math/gelu_op.h"
#include "ops/math/mul_op.h"
#include "ops/math/wide_sum.h"

namespace tenon::ops {

Status InferGeGLU(const Infer<GeGLUOp>& node) {
  TENON_TRY(ExpectShape("B", &node.in.b, node.in.a.dims()));
  return InferSameAs(node, node.in.a);
}

Result<ValueIds> ExpandGeGLU(const Expansion<GeGLUOp>& node,
                             Rewriter& rewriter) {
  // The two specs list the approximations in the same order.
  const GeluOp gelu = {static_cast<GeluOp::Approximate>(node.op.approximate)};
  const ValueId gate = rewriter.Emit(gelu, {Widened(node.in.a, rewriter)});
  const ValueId product =
      rewriter.Emit(MulOp{}, {gate, Widened(node.in.b, rewriter)});
  return ValueIds{WithTypeOf(node.in.a, product, rewriter)};
}

}  // namespace tenon::ops

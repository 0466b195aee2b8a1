#include "ops/core/expected_shape.h"
#include "ops/math/mul_op.h"
#include "ops/math/swi_glu_op.h"
#include "ops/math/swish_op.h"

namespace tenon::ops {

Status InferSwiGLU(const Infer<SwiGLUOp>& node) {
  TENON_TRY(ExpectShape("B", &node.in.b, node.in.a.dims()));
  return InferSameAs(node, node.in.a);
}

Result<ValueIds> ExpandSwiGLU(const Expansion<SwiGLUOp>& node,
                              Rewriter& rewriter) {
  const ValueId gate = rewriter.Emit(SwishOp{node.op.alpha}, {node.in.a});
  return ValueIds{rewriter.Emit(MulOp{}, {gate, node.in.b})};
}

}  // namespace tenon::ops

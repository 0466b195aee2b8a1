#include "ops/contrib/scalar_like.h"
#include "ops/legacy/scale_op.h"

namespace tenon::ops {

Result<ValueIds> ExpandScale(const Expansion<domain_onnxruntime::ScaleOp>& node,
                             Rewriter& rewriter) {
  const ValueId x = node.in.input;
  return ValueIds{
      rewriter.Emit(MulOp{}, {x, ScalarLike(rewriter, node.op.scale, x)})};
}

}  // namespace tenon::ops

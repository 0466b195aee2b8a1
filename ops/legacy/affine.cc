#include "ops/contrib/scalar_like.h"
#include "ops/legacy/affine_op.h"
#include "ops/math/add_op.h"

namespace tenon::ops {

Result<ValueIds> ExpandAffine(
    const Expansion<domain_onnxruntime::AffineOp>& node, Rewriter& rewriter) {
  const ValueId x = node.in.x;
  return ValueIds{
      rewriter.Emit(AddOp{}, {Times(rewriter, x, node.op.alpha),
                              ScalarLike(rewriter, node.op.beta, x)})};
}

}  // namespace tenon::ops

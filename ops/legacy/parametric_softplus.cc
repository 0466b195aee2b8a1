#include "ops/contrib/scalar_like.h"
#include "ops/legacy/parametric_softplus_op.h"
#include "ops/math/softplus_op.h"

namespace tenon::ops {

Result<ValueIds> ExpandParametricSoftplus(
    const Expansion<domain_onnxruntime::ParametricSoftplusOp>& node,
    Rewriter& rewriter) {
  const ValueId inner = Times(rewriter, node.in.x, node.op.beta);
  return ValueIds{
      Times(rewriter, rewriter.Emit(SoftplusOp{}, {inner}), node.op.alpha)};
}

}  // namespace tenon::ops

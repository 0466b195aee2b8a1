#include "ops/contrib/scalar_like.h"
#include "ops/legacy/scaled_tanh_op.h"
#include "ops/math/tanh_op.h"

namespace tenon::ops {

Result<ValueIds> ExpandScaledTanh(
    const Expansion<domain_onnxruntime::ScaledTanhOp>& node,
    Rewriter& rewriter) {
  const ValueId inner = Times(rewriter, node.in.input, node.op.beta);
  return ValueIds{
      Times(rewriter, rewriter.Emit(TanhOp{}, {inner}), node.op.alpha)};
}

}  // namespace tenon::ops

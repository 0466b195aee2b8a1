#include "ops/tensor/cast_like_op.h"
#include "ops/tensor/cast_op.h"

namespace tenon::ops {

Result<ValueIds> ExpandCastLike(const Expansion<CastLikeOp>& node,
                                Rewriter& rewriter) {
  const CastOp cast = {
      .to = rewriter.fact(node.in.target_type).type.element,
      .saturate = node.op.saturate,
      // The two specs list the modes in the same order.
      .round_mode = static_cast<CastOp::RoundMode>(node.op.round_mode)};
  return ValueIds{rewriter.Emit(cast, {node.in.input})};
}

}  // namespace tenon::ops

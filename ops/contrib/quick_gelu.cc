#include "ops/contrib/quick_gelu_op.h"
#include "ops/math/swish_op.h"

namespace tenon::ops {

Result<ValueIds> ExpandQuickGelu(const Expansion<QuickGeluOp>& node,
                                 Rewriter& rewriter) {
  return ValueIds{rewriter.Emit(SwishOp{.alpha = node.op.alpha}, {node.in.x})};
}

}  // namespace tenon::ops

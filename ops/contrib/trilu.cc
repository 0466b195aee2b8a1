#include "ops/contrib/trilu_op.h"
#include "ops/tensor/trilu_op.h"

namespace tenon::ops {

Result<ValueIds> ExpandTrilu(
    const Expansion<domain_com_microsoft::TriluOp>& node, Rewriter& rewriter) {
  return ValueIds{rewriter.Emit(ops::TriluOp{.upper = node.op.upper},
                                {node.in.x, OrNone(node.in.k)})};
}

}  // namespace tenon::ops

#include "ops/contrib/gelu_op.h"
#include "ops/math/gelu_op.h"

namespace tenon::ops {

Result<ValueIds> ExpandGelu(const Expansion<domain_com_microsoft::GeluOp>& node,
                            Rewriter& rewriter) {
  return ValueIds{rewriter.Emit(ops::GeluOp{}, {node.in.x})};
}

}  // namespace tenon::ops

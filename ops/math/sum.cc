#include "ops/math/sum_op.h"
#include "ops/math/wide_sum.h"

namespace tenon::ops {

Result<ValueIds> ExpandSum(const Expansion<SumOp>& node, Rewriter& rewriter) {
  const ValueId sum = WideSum(node.in.data_0, rewriter);
  return ValueIds{WithTypeOf(node.in.data_0[0], sum, rewriter)};
}

}  // namespace tenon::ops

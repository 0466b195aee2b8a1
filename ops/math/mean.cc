#include "ops/math/div_op.h"
#include "ops/math/mean_op.h"
#include "ops/math/wide_sum.h"

namespace tenon::ops {

Result<ValueIds> ExpandMean(const Expansion<MeanOp>& node, Rewriter& rewriter) {
  const ValueId sum = WideSum(node.in.data_0, rewriter);
  const ValueId count =
      rewriter.Constant(Tensor::Scalar<float>(node.in.data_0.size()));
  const ValueId mean =
      rewriter.Emit(DivOp{}, {sum, WithTypeOf(sum, count, rewriter)});
  return ValueIds{WithTypeOf(node.in.data_0[0], mean, rewriter)};
}

}  // namespace tenon::ops

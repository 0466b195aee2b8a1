#include "ops/contrib/add_if_given.h"
#include "ops/contrib/fast_gelu_op.h"
#include "ops/core/expected_shape.h"
#include "ops/math/gelu_op.h"

namespace tenon::ops {

Status InferFastGelu(const Infer<FastGeluOp>& node) {
  node.out.y.shape = node.in.x.shape;
  return ExpectShape("bias", node.in.bias, {node.in.x.dims().back()});
}

Result<ValueIds> ExpandFastGelu(const Expansion<FastGeluOp>& node,
                                Rewriter& rewriter) {
  return ValueIds{
      rewriter.Emit(GeluOp{.approximate = GeluOp::Approximate::kTanh},
                    {AddIfGiven(rewriter, node.in.x, node.in.bias)})};
}

}  // namespace tenon::ops

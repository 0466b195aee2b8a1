#include <cstdint>

#include "ops/contrib/scalar_like.h"
#include "ops/legacy/image_scaler_op.h"
#include "ops/math/add_op.h"

namespace tenon::ops {

Status InferImageScaler(const Infer<ImageScalerOp>& node) {
  const Dims& x = node.in.input.dims();
  const int64_t channels = std::ssize(node.op.bias);
  if (Conflict(x[1], channels))
    return Invalid("bias has ", channels, " values for ", x[1], " channels");
  node.out.output.shape = {x[0], channels == 1 ? x[1] : channels, x[2], x[3]};
  return Ok();
}

Result<ValueIds> ExpandImageScaler(const Expansion<ImageScalerOp>& node,
                                   Rewriter& rewriter) {
  const ValueId x = node.in.input;
  const ValueId bias =
      rewriter.Emit(CastOp{.to = rewriter.fact(x).type.element},
                    {rewriter.Constant(Tensor::Of(
                        {std::ssize(node.op.bias), 1, 1}, node.op.bias))});
  return ValueIds{
      rewriter.Emit(AddOp{}, {Times(rewriter, x, node.op.scale), bias})};
}

}  // namespace tenon::ops

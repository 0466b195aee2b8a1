#include "ops/contrib/gated_rms_norm_op.h"
#include "ops/core/expected_shape.h"
#include "ops/math/div_op.h"
#include "ops/math/mul_op.h"
#include "ops/math/sigmoid_op.h"
#include "ops/math/swish_op.h"
#include "ops/norm/rms_normalization_op.h"
#include "ops/shape/reshape_op.h"
#include "ops/shape/shape_op.h"
#include "ops/tensor/cast_op.h"
#include "ops/tensor/concat_op.h"

namespace tenon::ops {

Status InferGatedRMSNorm(const Infer<GatedRMSNormOp>& node) {
  const Dim width = node.in.x.dims().back(), run = node.in.scale.dims()[0];
  if (run == 0 || Conflict(FloorDivide(width, run) * run, width))
    return Invalid("the last axis of X, of ", width,
                   ", is not whole runs of the ", run, " scales");
  node.out.y.shape = node.in.x.shape;
  return ExpectShape("gate", &node.in.gate, node.in.x.dims());
}

Result<ValueIds> ExpandGatedRMSNorm(const Expansion<GatedRMSNormOp>& node,
                                    Rewriter& rewriter) {
  const auto& [op, in, out] = node;
  const auto wide = [&](ValueId x) {
    return rewriter.Emit(CastOp{.to = ElementType::kFloat32}, {x});
  };
  const auto reshaped = [&](ValueId x, ValueId shape) {
    return rewriter.Emit(ReshapeOp{.allowzero = true}, {x, shape});
  };
  // With no -1 in this shape, a run fails unless the last axis is whole runs.
  const ValueId run = rewriter.Emit(ShapeOp{}, {in.scale}),
                width = rewriter.Emit(ShapeOp{.start = -1}, {in.x});
  const ValueId runs =
      rewriter.Emit(ConcatOp{}, {rewriter.Emit(ShapeOp{.end = -1}, {in.x}),
                                 rewriter.Emit(DivOp{}, {width, run}), run});
  const ValueId normal =
      rewriter.Emit(RMSNormalizationOp{.epsilon = op.epsilon},
                    {reshaped(wide(in.x), runs), wide(in.scale)});
  const ValueId gate = reshaped(wide(in.gate), runs);
  const ValueId y = rewriter.Emit(
      MulOp{}, {normal, op.activation == GatedRMSNormOp::Activation::kSigmoid
                            ? rewriter.Emit(SigmoidOp{}, {gate})
                            : rewriter.Emit(SwishOp{}, {gate})});
  return ValueIds{
      rewriter.Emit(CastOp{.to = rewriter.fact(in.x).type.element},
                    {reshaped(y, rewriter.Emit(ShapeOp{}, {in.x}))})};
}

}  // namespace tenon::ops

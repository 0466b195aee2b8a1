#include "ops/contrib/linear_attention_gate_op.h"
#include "ops/core/expected_shape.h"
#include "ops/math/add_op.h"
#include "ops/math/mul_op.h"
#include "ops/math/sigmoid_op.h"
#include "ops/math/softplus_op.h"
#include "ops/tensor/cast_op.h"

namespace tenon::ops {

Status InferLinearAttentionGate(const Infer<LinearAttentionGateOp>& node) {
  const Dims& shape = node.in.a.dims();
  node.out.decay.shape = shape;
  if (node.out.beta != nullptr) node.out.beta->shape = shape;
  TENON_TRY(ExpectShape("dt_bias", &node.in.dt_bias, {shape[2]}));
  TENON_TRY(ExpectShape("decay_scale", &node.in.decay_scale, {shape[2]}));
  return ExpectShape("b", node.in.b, shape);
}

Result<ValueIds> ExpandLinearAttentionGate(
    const Expansion<LinearAttentionGateOp>& node, Rewriter& rewriter) {
  const auto& [op, in, out] = node;
  if (out.beta != nullptr && in.b == nullptr)
    return Invalid("the output beta needs the input b");
  const ValueId a = rewriter.Emit(CastOp{.to = ElementType::kFloat32}, {in.a});
  const ValueId step =
      rewriter.Emit(SoftplusOp{}, {rewriter.Emit(AddOp{}, {a, in.dt_bias})});
  return ValueIds{
      rewriter.Emit(CastOp{.to = rewriter.fact(in.a).type.element},
                    {rewriter.Emit(MulOp{}, {step, in.decay_scale})}),
      out.beta != nullptr ? rewriter.Emit(SigmoidOp{}, {*in.b}) : kNoValue};
}

}  // namespace tenon::ops

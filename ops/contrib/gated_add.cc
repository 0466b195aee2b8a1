#include "ops/contrib/gated_add_op.h"
#include "ops/core/expected_shape.h"
#include "ops/linalg/mat_mul_op.h"
#include "ops/math/add_op.h"
#include "ops/math/mul_op.h"
#include "ops/math/sigmoid_op.h"

namespace tenon::ops {

Status InferGatedAdd(const Infer<GatedAddOp>& node) {
  const auto& in = node.in;
  node.out.output.shape = in.x.dims();
  Dims gate = in.x.dims();
  gate.back() = in.gate_weight != nullptr ? in.gate.dims().back() : 1;
  TENON_TRY(ExpectShape("Y", &in.y, in.x.dims()));
  TENON_TRY(ExpectShape("gate", &in.gate, gate));
  return ExpectShape("gate_weight", in.gate_weight, {gate.back(), 1});
}

Result<ValueIds> ExpandGatedAdd(const Expansion<GatedAddOp>& node,
                                Rewriter& rewriter) {
  const auto& in = node.in;
  ValueId gate = in.gate;
  if (in.gate_weight != nullptr)
    gate = rewriter.Emit(SigmoidOp{},
                         {rewriter.Emit(MatMulOp{}, {gate, *in.gate_weight})});
  return ValueIds{
      rewriter.Emit(AddOp{}, {in.x, rewriter.Emit(MulOp{}, {in.y, gate})})};
}

}  // namespace tenon::ops

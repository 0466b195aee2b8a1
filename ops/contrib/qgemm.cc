#include "ops/contrib/add_if_given.h"
#include "ops/contrib/qgemm_op.h"
#include "ops/contrib/quantized.h"
#include "ops/core/mat_mul_shape.h"
#include "ops/core/one_element.h"
#include "ops/math/mul_op.h"
#include "ops/quant/mat_mul_integer_op.h"
#include "ops/shape/reshape_op.h"
#include "ops/tensor/move_axis_op.h"

namespace tenon::ops {

Status InferQGemm(const Infer<QGemmOp>& node) {
  const auto& in = node.in;
  if ((in.y_scale == nullptr) != (in.y_zero_point == nullptr))
    return Invalid("y_scale and y_zero_point must be given together");
  TENON_TRY(CheckOneElement("a_scale", &in.a_scale));
  TENON_TRY(CheckOneElement("y_scale", in.y_scale));
  TENON_TRY(CheckOneElement("y_zero_point", in.y_zero_point));
  node.out.y.type =
      in.y_zero_point != nullptr ? in.y_zero_point->type : in.a_scale.type;
  if (!AllRanked(node.inputs)) return Ok();
  TENON_ASSIGN(node.out.y.shape,
               MatMulShape(TransposedIf(node.op.trans_a, in.a.dims()),
                           TransposedIf(node.op.trans_b, in.b.dims())));
  return in.c != nullptr
             ? CheckBroadcastsTo(in.c->dims(), node.out.y.dims()).At("input C")
             : Ok();
}

Result<ValueIds> ExpandQGemm(const Expansion<QGemmOp>& node,
                             Rewriter& rewriter) {
  const auto& in = node.in;
  const auto matrix = [&](ValueId x, bool transposed) {
    return transposed
               ? rewriter.Emit(MoveAxisOp{.source = 0, .destination = 1}, {x})
               : x;
  };
  const ValueId product =
      rewriter.Emit(MatMulIntegerOp{}, {matrix(in.a, node.op.trans_a),
                                        matrix(in.b, node.op.trans_b),
                                        in.a_zero_point, in.b_zero_point});
  const ValueId alpha = rewriter.Constant(Tensor::Scalar(node.op.alpha));
  // This fails a run whose scale turns out to be a list, as the relation would.
  const ValueId a_scale =
      rewriter.Emit(ReshapeOp{}, {in.a_scale, rewriter.Integers({})});
  const ValueId unit = rewriter.Emit(
      MulOp{}, {rewriter.Emit(MulOp{}, {alpha, a_scale}), in.b_scale});
  const ValueId y = rewriter.Emit(ops::DequantizeLinearOp{},
                                  {AddIfGiven(rewriter, product, in.c), unit});
  if (in.y_scale == nullptr || in.y_zero_point == nullptr) return ValueIds{y};
  return Quantized(rewriter, y, *in.y_scale, in.y_zero_point, *in.y_zero_point);
}

}  // namespace tenon::ops

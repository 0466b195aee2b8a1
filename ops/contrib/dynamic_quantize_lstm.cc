#include "ops/contrib/dynamic_quantize_lstm_op.h"
#include "ops/math/mul_op.h"
#include "ops/math/sub_op.h"
#include "ops/recurrent/lstm_op.h"
#include "ops/shape/reshape_op.h"
#include "ops/tensor/cast_op.h"
#include "ops/tensor/move_axis_op.h"

namespace tenon::ops {

namespace {

// As LSTM takes them.
ValueId Weights(Rewriter& rewriter, ValueId codes, ValueId scale,
                ValueId zero_point) {
  const CastOp widen = {.to = ElementType::kFloat32};
  const auto for_each_row = [&](ValueId x) {
    return rewriter.Emit(ReshapeOp{}, {x, rewriter.Integers({0, -1, 1})});
  };
  const ValueId rows =
      rewriter.Emit(MoveAxisOp{.source = 2, .destination = 1}, {codes});
  const ValueId centred = rewriter.Emit(
      SubOp{}, {rewriter.Emit(widen, {rows}),
                for_each_row(rewriter.Emit(widen, {zero_point}))});
  return rewriter.Emit(MulOp{}, {centred, for_each_row(scale)});
}

}  // namespace

// The LSTM that this expands to checks the rest.
Status InferDynamicQuantizeLSTM(const Infer<DynamicQuantizeLSTMOp>& node) {
  const Dims& x = node.in.x.dims();
  const Dim directions = node.in.r.dims()[0];
  const Dim hidden = node.in.r.dims()[1];
  if (Fact* y = node.out.y) y->shape = {x[0], directions, x[1], hidden};
  for (Fact* state : {node.out.y_h, node.out.y_c}) {
    if (state != nullptr) state->shape = {directions, x[1], hidden};
  }
  return Ok();
}

Result<ValueIds> ExpandDynamicQuantizeLSTM(
    const Expansion<DynamicQuantizeLSTMOp>& node, Rewriter& rewriter) {
  const auto& [op, in, out] = node;
  return rewriter.Emit(
      LSTMOp{.hidden_size = op.hidden_size,
             .direction = static_cast<LSTMOp::Direction>(op.direction),
             .activations = op.activations,
             .activation_alpha = op.activation_alpha,
             .activation_beta = op.activation_beta,
             .clip = op.clip,
             .input_forget = op.input_forget},
      {in.x, Weights(rewriter, in.w, in.w_scale, in.w_zero_point),
       Weights(rewriter, in.r, in.r_scale, in.r_zero_point), OrNone(in.b),
       OrNone(in.sequence_lens), OrNone(in.initial_h), OrNone(in.initial_c),
       OrNone(in.p)},
      {out.y != nullptr, out.y_h != nullptr, out.y_c != nullptr});
}

}  // namespace tenon::ops

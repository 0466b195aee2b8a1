#include "ops/core/expected_shape.h"
#include "ops/core/one_element.h"
#include "ops/core/window/sliding_window.h"
#include "ops/quant/channel_last_scaled_conv_op.h"
#include "ops/quant/parameter_shapes.h"

namespace tenon::ops {

Status InferChannelLastScaledConv(const Infer<ChannelLastScaledConvOp>& node) {
  const auto& in = node.in;
  if ((in.y_scale == nullptr) != (in.y_zero_point == nullptr))
    return Invalid("Y_scale and Y_zero_point must be given together");
  node.out.y.type =
      in.y_zero_point != nullptr ? in.y_zero_point->type : in.w_scale.type;
  if (!AllRanked(node.inputs)) return Ok();
  TENON_ASSIGN(node.out.y.shape,
               ConvShape(SlidingWindow::Of(node.op), node.op.group, in.x.dims(),
                         in.w.dims(), in.b, Channels::kLast));
  TENON_TRY(CheckPerFilter("W_scale", &in.w_scale, in.w.dims()));
  TENON_TRY(CheckPerFilter("W_zero_point", in.w_zero_point, in.w.dims()));
  TENON_TRY(CheckOneElement("X_zero_point", in.x_zero_point));
  TENON_TRY(CheckOneElement("Y_scale", in.y_scale));
  TENON_TRY(CheckOneElement("Y_zero_point", in.y_zero_point));
  return ExpectShape("residual", in.residual, node.out.y.dims());
}

}  // namespace tenon::ops

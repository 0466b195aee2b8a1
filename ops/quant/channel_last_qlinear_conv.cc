#include "ops/core/one_element.h"
#include "ops/core/window/sliding_window.h"
#include "ops/quant/channel_last_qlinear_conv_op.h"
#include "ops/quant/parameter_shapes.h"

namespace tenon::ops {

Status InferChannelLastQLinearConv(
    const Infer<ChannelLastQLinearConvOp>& node) {
  const Dims& w = node.in.w.dims();
  TENON_ASSIGN(node.out.y.shape,
               ConvShape(SlidingWindow::Of(node.op), node.op.group,
                         node.in.x.dims(), w, node.in.b, Channels::kLast));
  TENON_TRY(CheckOneElement("x_scale", &node.in.x_scale));
  TENON_TRY(CheckOneElement("x_zero_point", &node.in.x_zero_point));
  TENON_TRY(CheckPerFilter("w_scale", &node.in.w_scale, w));
  TENON_TRY(CheckPerFilter("w_zero_point", &node.in.w_zero_point, w));
  TENON_TRY(CheckOneElement("y_scale", &node.in.y_scale));
  return CheckOneElement("y_zero_point", &node.in.y_zero_point);
}

}  // namespace tenon::ops

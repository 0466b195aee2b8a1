#include "ops/core/one_element.h"
#include "ops/core/window/sliding_window.h"
#include "ops/quant/channel_last_conv_integer_op.h"
#include "ops/quant/parameter_shapes.h"

namespace tenon::ops {

Status InferChannelLastConvInteger(
    const Infer<ChannelLastConvIntegerOp>& node) {
  const Dims& w = node.in.w.dims();
  TENON_ASSIGN(node.out.y.shape,
               ConvShape(SlidingWindow::Of(node.op), node.op.group,
                         node.in.x.dims(), w, nullptr, Channels::kLast));
  TENON_TRY(CheckOneElement("x_zero_point", node.in.x_zero_point));
  return CheckPerFilter("w_zero_point", node.in.w_zero_point, w);
}

}  // namespace tenon::ops

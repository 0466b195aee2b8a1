// What the relations of IntegerLinear and ChannelLastScaledConv share.

#ifndef TENON_OPS_QUANT_SCALED_LAYER_H_
#define TENON_OPS_QUANT_SCALED_LAYER_H_

#include "ops/core/definition.h"
#include "ops/core/expected_shape.h"
#include "ops/core/one_element.h"
#include "ops/quant/parameter_shapes.h"

namespace tenon::ops {

// `shape()` gives that of the output, once the inputs' ranks are known.
template <typename O, typename MakeShape>
Status InferScaledLayer(const Infer<O>& node, MakeShape shape) {
  const auto& in = node.in;
  if ((in.y_scale == nullptr) != (in.y_zero_point == nullptr))
    return Invalid("y_scale and y_zero_point must be given together");
  node.out.y.type =
      in.y_zero_point != nullptr ? in.y_zero_point->type : in.scale.type;
  if (!AllRanked(node.inputs)) return Ok();
  TENON_ASSIGN(node.out.y.shape, shape());
  const Dims channels = {node.out.y.dims().back()};
  if (in.b != nullptr && Conflict(in.b->dims()[0], channels[0]))
    return Invalid("a bias of shape ", in.b->dims(), " does not match ",
                   channels[0], " outputs");
  TENON_TRY(CheckPerFilter("scale", &in.scale, channels));
  TENON_TRY(CheckPerFilter("w_zero_point", in.w_zero_point, channels));
  TENON_TRY(CheckOneElement("x_zero_point", in.x_zero_point));
  TENON_TRY(CheckOneElement("y_scale", in.y_scale));
  TENON_TRY(CheckOneElement("y_zero_point", in.y_zero_point));
  return ExpectShape("residual", in.residual, node.out.y.dims());
}

}  // namespace tenon::ops

#endif  // TENON_OPS_QUANT_SCALED_LAYER_H_

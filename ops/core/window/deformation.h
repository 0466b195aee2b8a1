// The shapes of deformable convolutions, for either place of the channel axis.

#ifndef TENON_OPS_CORE_WINDOW_DEFORMATION_H_
#define TENON_OPS_CORE_WINDOW_DEFORMATION_H_

#include <string_view>

#include "ops/core/definition.h"
#include "ops/core/expected_shape.h"
#include "ops/core/window/sliding_window.h"

namespace tenon::ops {

// `field` must have `values` channels at each pixel of `y`.
inline Status CheckField(std::string_view name, const Fact* field, Dims y,
                         Dim values, Channels channels) {
  y[ChannelAxis(y, channels)] = values;
  return ExpectShape(name, field, y);
}

template <typename O>
Status InferDeformation(const Infer<O>& node, Channels channels) {
  const auto& [x, w, offset, bias, mask] = node.in;
  TENON_ASSIGN(const Dims y,
               ConvShape(SlidingWindow::Of(node.op), node.op.group, x.dims(),
                         w.dims(), bias, channels));
  const int64_t groups = node.op.offset_group;
  const Dim given = x.dims()[ChannelAxis(y, channels)];
  if (given.is_number() && given.number() % groups != 0) {
    return Invalid("cannot split ", given, " channels into ", groups,
                   " offset groups");
  }
  const Dim moves = Product(w.dims().slice(2)) * groups;
  const Dim offsets = moves * (std::ssize(y) - 2);
  if (ToNumbers(w.dims()) && !offsets.is_number()) {
    return Invalid("offset_group ", groups, " is too large");
  }
  TENON_TRY(CheckField("offset", &offset, y, offsets, channels));
  TENON_TRY(CheckField("mask", mask, y, moves, channels));
  node.out.y.shape = y;
  return Ok();
}

}  // namespace tenon::ops

#endif  // TENON_OPS_CORE_WINDOW_DEFORMATION_H_

// The relation that the windows share.

#ifndef TENON_OPS_SIGNAL_WINDOW_SHAPE_H_
#define TENON_OPS_SIGNAL_WINDOW_SHAPE_H_

#include "ops/core/relations.h"
#include "ops/signal/signal_shape.h"

namespace tenon::ops {

template <typename O>
Status InferWindow(const Infer<O>& node) {
  TENON_ASSIGN(const Dim size, StatedInteger("size", node.in.size, 0));
  node.out.output.shape = Dims{size};
  return Ok();
}

}  // namespace tenon::ops

#endif  // TENON_OPS_SIGNAL_WINDOW_SHAPE_H_

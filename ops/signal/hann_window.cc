#include "ops/signal/hann_window_op.h"
#include "ops/signal/window_shape.h"

namespace tenon::ops {

Status InferHannWindow(const Infer<HannWindowOp>& node) {
  return InferWindow(node);
}

}  // namespace tenon::ops

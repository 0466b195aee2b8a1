#include "ops/signal/blackman_window_op.h"
#include "ops/signal/window_shape.h"

namespace tenon::ops {

Status InferBlackmanWindow(const Infer<BlackmanWindowOp>& node) {
  return InferWindow(node);
}

}  // namespace tenon::ops

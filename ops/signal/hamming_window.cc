#include "ops/signal/hamming_window_op.h"
#include "ops/signal/window_shape.h"

namespace tenon::ops {

Status InferHammingWindow(const Infer<HammingWindowOp>& node) {
  return InferWindow(node);
}

}  // namespace tenon::ops

#include "ops/signal/rational_hamming_window_op.h"
#include "ops/signal/window_shape.h"

namespace tenon::ops {

Status InferRationalHammingWindow(const Infer<RationalHammingWindowOp>& node) {
  return InferWindow(node);
}

}  // namespace tenon::ops

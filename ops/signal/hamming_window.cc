#include "ops/signal/hamming_window_op.h"
#include "ops/signal/rational_hamming_window_op.h"
#include "ops/signal/window_shape.h"

namespace tenon::ops {

Status InferHammingWindow(const Infer<HammingWindowOp>& node) {
  return InferWindow(node);
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): as upgrades are typed.
Result<ValueIds> KeepRationalCoefficients(Draft node, Rewriter& rewriter) {
  return ValueIds{rewriter.Emit(
      Op(RationalHammingWindowOp::kDef, node.attributes), node.inputs)};
}

}  // namespace tenon::ops

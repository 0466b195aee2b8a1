#include "ops/math/and_op.h"
#include "ops/math/symbolic_arithmetic.h"

namespace tenon::ops {

std::optional<Dims> AndElements(const Infer<AndOp>& node) {
  return CombineElements(
      node, [](Dim a, Dim b) { return a == 0 || b == 0 ? Dim(0) : Min(a, b); });
}

}  // namespace tenon::ops

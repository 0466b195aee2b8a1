#include "ops/math/or_op.h"
#include "ops/math/symbolic_arithmetic.h"

namespace tenon::ops {

std::optional<Dims> OrElements(const Infer<OrOp>& node) {
  return CombineElements(
      node, [](Dim a, Dim b) { return a == 1 || b == 1 ? Dim(1) : Max(a, b); });
}

}  // namespace tenon::ops

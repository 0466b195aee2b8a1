#include "ops/math/greater_op.h"
#include "ops/math/symbolic_arithmetic.h"

namespace tenon::ops {

std::optional<Dims> GreaterElements(const Infer<GreaterOp>& node) {
  return CombineElements(node, [](Dim a, Dim b) { return IsLess(b, a); });
}

}  // namespace tenon::ops

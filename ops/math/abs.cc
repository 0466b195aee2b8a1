#include "ops/math/abs_op.h"
#include "ops/math/symbolic_arithmetic.h"

namespace tenon::ops {

std::optional<Dims> AbsElements(const Infer<AbsOp>& node) {
  return MapElements(node, [](const Dims& x) { return Max(x[0], 0 - x[0]); });
}

}  // namespace tenon::ops

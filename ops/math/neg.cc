#include "ops/math/neg_op.h"
#include "ops/math/symbolic_arithmetic.h"

namespace tenon::ops {

std::optional<Dims> NegElements(const Infer<NegOp>& node) {
  return MapElements(node, [](const Dims& x) { return 0 - x[0]; });
}

}  // namespace tenon::ops

#include "ops/math/not_op.h"
#include "ops/math/symbolic_arithmetic.h"

namespace tenon::ops {

std::optional<Dims> NotElements(const Infer<NotOp>& node) {
  return MapElements(node, [](const Dims& x) { return Opposite(x[0]); });
}

}  // namespace tenon::ops

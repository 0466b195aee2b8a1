#include "ops/math/min_op.h"
#include "ops/math/symbolic_arithmetic.h"

namespace tenon::ops {

std::optional<Dims> MinElements(const Infer<MinOp>& node) {
  return CombineElements(node, Min);
}

}  // namespace tenon::ops

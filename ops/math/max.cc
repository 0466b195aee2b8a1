#include "ops/math/max_op.h"
#include "ops/math/symbolic_arithmetic.h"

namespace tenon::ops {

std::optional<Dims> MaxElements(const Infer<MaxOp>& node) {
  return CombineElements(node, Max);
}

}  // namespace tenon::ops

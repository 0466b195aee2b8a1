#include "ops/math/equal_op.h"
#include "ops/math/symbolic_arithmetic.h"

namespace tenon::ops {

std::optional<Dims> EqualElements(const Infer<EqualOp>& node) {
  return CombineElements(node, IsEqual);
}

}  // namespace tenon::ops

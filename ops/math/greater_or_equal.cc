#include "ops/math/greater_or_equal_op.h"
#include "ops/math/symbolic_arithmetic.h"

namespace tenon::ops {

std::optional<Dims> GreaterOrEqualElements(
    const Infer<GreaterOrEqualOp>& node) {
  return CombineElements(node,
                         [](Dim a, Dim b) { return Opposite(IsLess(a, b)); });
}

}  // namespace tenon::ops

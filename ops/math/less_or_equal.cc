#include "ops/math/less_or_equal_op.h"
#include "ops/math/symbolic_arithmetic.h"

namespace tenon::ops {

std::optional<Dims> LessOrEqualElements(const Infer<LessOrEqualOp>& node) {
  return CombineElements(node,
                         [](Dim a, Dim b) { return Opposite(IsLess(b, a)); });
}

}  // namespace tenon::ops

#include "ops/math/div_op.h"
#include "ops/math/symbolic_arithmetic.h"

namespace tenon::ops {

std::optional<Dims> DivElements(const Infer<DivOp>& node) {
  return CombineElements(node, [](Dim a, Dim b) {
    // Only here does rounding down agree with rounding towards zero.
    return a.NeverNegative() && b.NeverNegative() ? FloorDivide(a, b)
                                                  : Dim::Unknown();
  });
}

}  // namespace tenon::ops

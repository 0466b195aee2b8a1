#include "ops/math/mul_op.h"
#include "ops/math/symbolic_arithmetic.h"

namespace tenon::ops {

std::optional<Dims> MulElements(const Infer<MulOp>& node) {
  return CombineElements(node, [](Dim a, Dim b) { return a * b; });
}

}  // namespace tenon::ops

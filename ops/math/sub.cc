#include "ops/math/sub_op.h"
#include "ops/math/symbolic_arithmetic.h"

namespace tenon::ops {

std::optional<Dims> SubElements(const Infer<SubOp>& node) {
  return CombineElements(node, [](Dim a, Dim b) { return a - b; });
}

}  // namespace tenon::ops

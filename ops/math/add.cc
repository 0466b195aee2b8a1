#include "ops/math/add_op.h"
#include "ops/math/symbolic_arithmetic.h"

namespace tenon::ops {

std::optional<Dims> AddElements(const Infer<AddOp>& node) {
  return CombineElements(node, [](Dim a, Dim b) { return a + b; });
}

}  // namespace tenon::ops

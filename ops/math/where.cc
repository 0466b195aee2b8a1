#include "ops/math/symbolic_arithmetic.h"
#include "ops/math/where_op.h"

namespace tenon::ops {

std::optional<Dims> WhereElements(const Infer<WhereOp>& node) {
  return MapElements(node, [](const Dims& operands) {
    const Dim condition = operands[0];
    const Dim x = operands[1];
    const Dim y = operands[2];
    if (condition.is_number()) return condition == 0 ? y : x;
    return x == y ? x : Dim::Unknown();
  });
}

}  // namespace tenon::ops

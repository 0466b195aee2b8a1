#include "ops/math/mod_op.h"
#include "ops/math/symbolic_arithmetic.h"

namespace tenon::ops {

std::optional<Dims> ModElements(const Infer<ModOp>& node) {
  return MapElements(node, [&](const Dims& operands) {
    const Dim a = operands[0];
    const Dim b = operands[1];
    const bool rounds_down =
        !node.op.fmod || (a.NeverNegative() && b.NeverNegative());
    return rounds_down ? a - FloorDivide(a, b) * b : Dim::Unknown();
  });
}

}  // namespace tenon::ops

#include <utility>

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

Result<ValueIds> RequireFmodForFloats(Draft node, Rewriter& rewriter) {
  if (IsFloat(rewriter.fact(node.inputs[0]).type.element) &&
      node.attributes.Get<int64_t>("fmod") == 0) {
    return Invalid("floats need fmod=1, or opset 28");
  }
  return rewriter.Finish(std::move(node));
}

}  // namespace tenon::ops

#include "ops/math/less_op.h"
#include "ops/math/symbolic_arithmetic.h"

namespace tenon::ops {

std::optional<Dims> LessElements(const Infer<LessOp>& node) {
  return CombineElements(node, IsLess);
}

}  // namespace tenon::ops

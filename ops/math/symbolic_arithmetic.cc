#include "ops/math/symbolic_arithmetic.h"

#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

namespace tenon::ops {

std::optional<Dims> MapElements(const Inference& node,
                                FunctionRef<Dim(const Dims&)> function) {
  const Fact& output = *node.outputs[0];
  const int64_t count = Product(output.dims()).number();
  std::vector<Dims> inputs;
  for (const Fact* input : node.inputs) {
    std::optional<Dims> known = input->Integers();
    if (!known || (known->size() != 1 && std::ssize(*known) != count)) {
      return std::nullopt;
    }
    inputs.push_back(*std::move(known));
  }

  Dims elements;
  for (int64_t i = 0; i < count; ++i) {
    Dims operands;
    for (const Dims& input : inputs)
      operands.push_back(input[i % input.size()]);
    const Dim element = function(operands);
    const bool wraps = output.type.element == ElementType::kInt32 &&
                       element.is_number() &&
                       !std::in_range<int32_t>(element.number());
    elements.push_back(wraps ? Dim::Unknown() : element);
  }
  return elements;
}

std::optional<Dims> CombineElements(const Inference& node,
                                    Dim (*combine)(Dim, Dim)) {
  return MapElements(node, [combine](const Dims& operands) {
    return std::accumulate(operands.begin() + 1, operands.end(), operands[0],
                           combine);
  });
}

Dim IsLess(Dim a, Dim b) {
  if ((b - a - 1).NeverNegative()) return 1;
  return (a - b).NeverNegative() ? 0 : Dim::Unknown();
}

Dim IsEqual(Dim a, Dim b) {
  if (a == b) return 1;
  return IsLess(a, b) == 1 || IsLess(b, a) == 1 ? 0 : Dim::Unknown();
}

}  // namespace tenon::ops

#include "ops/math/symbolic_arithmetic.h"

#include <cstdint>
#include <utility>

namespace tenon::ops {

std::optional<Dims> CombineElements(const Inference& node,
                                    Dim (*combine)(Dim, Dim)) {
  const Fact& output = *node.outputs[0];
  const bool is_int32 = output.type.element == ElementType::kInt32;
  if (!is_int32 && output.type.element != ElementType::kInt64)
    return std::nullopt;

  const int64_t count = Product(output.dims()).number();
  const std::optional<Dims> a = node.inputs[0]->Integers();
  const std::optional<Dims> b = node.inputs[1]->Integers();
  const auto fits = [count](const std::optional<Dims>& input) {
    return input && (input->size() == 1 || std::ssize(*input) == count);
  };
  if (!fits(a) || !fits(b)) return std::nullopt;

  Dims elements;
  for (int64_t i = 0; i < count; ++i) {
    const Dim element = combine((*a)[i % a->size()], (*b)[i % b->size()]);
    const bool wraps = is_int32 && element.is_number() &&
                       !std::in_range<int32_t>(element.number());
    elements.push_back(wraps ? Dim::Unknown() : element);
  }
  return elements;
}

}  // namespace tenon::ops

#include "frontend/passes/constants.h"

#include "ops/cpu/convert/convert.h"

namespace tenon::passes {

std::optional<std::vector<double>> Numbers(const Fact& fact) {
  const ElementType type = fact.type.element;
  if (!fact.constant || !(IsFloat(type) || IsInteger(type)))
    return std::nullopt;
  std::vector<double> numbers(fact.constant->size());
  cpu::Convert(type, fact.constant->raw(), ElementType::kFloat64,
               numbers.data(), fact.constant->size());
  return numbers;
}

std::optional<double> SoleNumber(const Fact& fact) {
  if (!fact.constant || fact.constant->size() != 1) return std::nullopt;
  const std::optional<std::vector<double>> numbers = Numbers(fact);
  return numbers ? std::optional(numbers->front()) : std::nullopt;
}

}  // namespace tenon::passes

#include "frontend/passes/constants.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>

#include "ops/cpu/convert/convert.h"
#include "ops/cpu/wide_loop.h"

namespace tenon::passes {
namespace {

// Magnitudes are ordered as their bits are, and a loop over those vectorises.
template <typename Bits, typename T>
Magnitudes MagnitudesOf(std::span<const T> values) {
  constexpr T kInfinity = std::numeric_limits<T>::infinity();
  Magnitudes found;
  cpu::RunWide([&] {
    // Less one, zero wraps around and is never the least.
    Bits below_least = std::bit_cast<Bits>(kInfinity) - 1, greatest = 0;
    for (const T value : values) {
      const Bits magnitude = std::bit_cast<Bits>(value) & (~Bits{0} >> 1);
      below_least = std::min(below_least, magnitude - 1);
      greatest = std::max(greatest, magnitude);
    }
    found = {std::bit_cast<T>(below_least + 1), std::bit_cast<T>(greatest)};
  });
  return found;
}

}  // namespace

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

Magnitudes MagnitudesOf(const Tensor& tensor) {
  return tensor.type() == ElementType::kFloat32
             ? MagnitudesOf<uint32_t>(tensor.values<float>())
             : MagnitudesOf<uint64_t>(tensor.values<double>());
}

bool IsPerChannel(const Fact& constant, const Fact& y) {
  return constant.constant && y.shape && constant.rank() >= 1 &&
         constant.rank() <= y.rank() &&
         constant.dims().back() == y.dims().back() &&
         y.dims().back() == constant.constant->size();
}

ValueId Reshaped(Rewriter& rewriter, ValueId constant, const Shape& shape) {
  return rewriter.Constant(rewriter.fact(constant).constant->Reshaped(shape));
}

ValueId AsVector(Rewriter& rewriter, ValueId constant) {
  return Reshaped(rewriter, constant,
                  {rewriter.fact(constant).constant->size()});
}

}  // namespace tenon::passes

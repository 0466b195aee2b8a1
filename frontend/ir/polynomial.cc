#include "frontend/ir/polynomial.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace tenon::ir {

std::optional<Polynomial> MultiplyAdd(const Polynomial& a, const Polynomial& b,
                                      Polynomial addend) {
  for (const auto& [left, left_factor] : a) {
    for (const auto& [right, right_factor] : b) {
      Monomial monomial;
      std::ranges::merge(left, right, std::back_inserter(monomial));
      int64_t& sum = addend[monomial];
      int64_t product = 0;
      if (__builtin_mul_overflow(left_factor, right_factor, &product) ||
          __builtin_add_overflow(sum, product, &sum) || sum == INT64_MIN) {
        return std::nullopt;
      }
      if (sum == 0) addend.erase(monomial);
    }
  }
  return addend;
}

std::optional<Polynomial> DivideExactly(Polynomial dividend,
                                        const Polynomial& divisor) {
  if (divisor.empty()) return std::nullopt;
  const auto& [lead, lead_factor] = *divisor.begin();
  Polynomial quotient;
  while (!dividend.empty()) {
    // The terms can multiply without end before a remainder shows.
    constexpr size_t kMostTerms = 200;
    if (quotient.size() + dividend.size() > kMostTerms) return std::nullopt;
    const auto [monomial, factor] = *dividend.begin();
    if (factor == INT64_MIN || factor % lead_factor != 0 ||
        !std::ranges::includes(monomial, lead)) {
      return std::nullopt;
    }
    Monomial rest;
    std::ranges::set_difference(monomial, lead, std::back_inserter(rest));
    quotient[rest] = factor / lead_factor;
    std::optional<Polynomial> remainder = MultiplyAdd(
        {{rest, -(factor / lead_factor)}}, divisor, std::move(dividend));
    if (!remainder) return std::nullopt;
    dividend = *std::move(remainder);
  }
  return quotient;
}

Polynomial ConstantPolynomial(int64_t number) {
  if (number == 0) return {};
  return {{Monomial(), number}};
}

}  // namespace tenon::ir

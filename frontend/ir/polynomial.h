// Integer polynomials over numbered variables: the normal form that makes equal
// dimension formulas identical.

#ifndef TENON_FRONTEND_IR_POLYNOMIAL_H_
#define TENON_FRONTEND_IR_POLYNOMIAL_H_

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

namespace tenon::ir {

// A product of variables, in ascending order. The empty one is 1.
using Monomial = std::vector<int>;

// Higher degrees come first, and multiplying both sides keeps the order.
struct LeadingFirst {
  bool operator()(const Monomial& a, const Monomial& b) const {
    return a.size() != b.size() ? a.size() > b.size() : a < b;
  }
};

// The coefficient of each monomial. None is zero.
using Polynomial = std::map<Monomial, int64_t, LeadingFirst>;

// These return nothing if a coefficient overflows.
std::optional<Polynomial> MultiplyAdd(const Polynomial& a, const Polynomial& b,
                                      Polynomial addend);
// Also nothing if there is a remainder.
std::optional<Polynomial> DivideExactly(Polynomial dividend,
                                        const Polynomial& divisor);

Polynomial ConstantPolynomial(int64_t number);

}  // namespace tenon::ir

#endif  // TENON_FRONTEND_IR_POLYNOMIAL_H_

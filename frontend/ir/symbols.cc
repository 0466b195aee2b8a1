#include "frontend/ir/symbols.h"

#include <algorithm>

#include "runtime/base/text.h"

namespace tenon::ir {
namespace {

// A formula that takes more characters than this says nothing useful, and a
// long chain of operators could make its size explode. It becomes an unknown.
constexpr size_t kLongestFormula = 400;

// No extent reaches this (see CheckedBytes), so exporters' INT64_MAX for "to
// the end" loses every comparison.
constexpr int64_t kBeyondAnyExtent = int64_t{1} << 62;

std::string Bracketed(Dim dim) {
  const std::string text = StrCat(dim);
  return text.find_first_of("+-*") == std::string::npos ? text
                                                        : "(" + text + ")";
}

// The number n, if `b` is n*(1-a) and n is over 1.
std::optional<int64_t> ValueAtZero(const Polynomial& a, const Polynomial& b) {
  const auto complement =
      MultiplyAdd(a, ConstantPolynomial(-1), ConstantPolynomial(1));
  if (!complement || complement->empty()) return std::nullopt;
  const auto n = DivideExactly(b, *complement);
  if (!n || n->empty() || !n->begin()->first.empty() || n->begin()->second < 2)
    return std::nullopt;
  return n->begin()->second;
}

}  // namespace

Dim SymbolTable::NewSymbol(std::string name) {
  atoms_.push_back({std::move(name), true});
  return Intern(Polynomial{{{static_cast<int>(atoms_.size()) - 1}, 1}});
}

Dim SymbolTable::AsExtent(Dim dim) {
  if (dim.is_unknown()) return NewSymbol(StrCat("?", ++unknowns_));
  if (!dim.is_number()) formulas_.at(PolynomialOf(dim)).never_negative = true;
  return dim;
}

Dim SymbolTable::Formula::Apply(DimOperation operation, Dim a, Dim b) const {
  const Polynomial left = PolynomialOf(a);
  const Polynomial right = PolynomialOf(b);
  switch (operation) {
    case DimOperation::kAdd:
      return table->Intern(MultiplyAdd(right, ConstantPolynomial(1), left));
    case DimOperation::kSubtract:
      return table->Intern(MultiplyAdd(right, ConstantPolynomial(-1), left));
    case DimOperation::kMultiply:
      return table->Intern(MultiplyAdd(left, right, {}));
    case DimOperation::kFloorDivide:
      return table->Divide(a, b);
    case DimOperation::kMin:
    case DimOperation::kMax:
      return table->Extreme(operation, a, b);
    case DimOperation::kBroadcast:
      return table->Broadcast(a, b);
  }
  return Dim::Unknown();
}

Polynomial SymbolTable::PolynomialOf(Dim dim) {
  if (dim.is_number()) return ConstantPolynomial(dim.number());
  return *static_cast<const Formula*>(dim.formula())->polynomial;
}

std::string SymbolTable::Print(const Polynomial& polynomial) const {
  std::string text;
  for (const auto& [monomial, factor] : polynomial) {
    if (factor > 0 && !text.empty()) text += '+';
    std::vector<std::string> parts;
    if (monomial.empty() || (factor != 1 && factor != -1)) {
      parts.push_back(StrCat(factor));
    } else if (factor == -1) {
      text += '-';
    }
    for (const int atom : monomial) parts.push_back(atoms_[atom].text);
    text += StrJoin(parts, "*");
  }
  return text;
}

Dim SymbolTable::Intern(const std::optional<Polynomial>& polynomial) {
  if (!polynomial) return Dim::Unknown();
  if (polynomial->empty()) return 0;
  if (polynomial->begin()->first.empty()) return polynomial->begin()->second;

  const auto [entry, is_new] = formulas_.try_emplace(*polynomial);
  Formula& formula = entry->second;
  if (is_new) {
    formula.table = this;
    formula.polynomial = &entry->first;
    formula.text = Print(*polynomial);
    formula.never_negative =
        std::ranges::all_of(*polynomial, [&](const auto& term) {
          return term.second > 0 &&
                 std::ranges::all_of(term.first, [&](int atom) {
                   return atoms_[atom].never_negative;
                 });
        });
  }
  return formula.text.size() > kLongestFormula ? Dim::Unknown() : Dim(formula);
}

Dim SymbolTable::InternAtom(DimOperation operation,
                            std::vector<Polynomial> operands, Atom atom) {
  const auto [entry, is_new] = operations_.try_emplace(
      {operation, std::move(operands)}, static_cast<int>(atoms_.size()));
  if (is_new) atoms_.push_back(std::move(atom));
  return Intern(Polynomial{{{entry->second}, 1}});
}

Dim SymbolTable::Divide(Dim a, Dim b) {
  if (b == 0) return Dim::Unknown();
  const Polynomial dividend = PolynomialOf(a);
  const Polynomial divisor = PolynomialOf(b);
  if (const auto quotient = DivideExactly(dividend, divisor)) {
    return Intern(quotient);
  }
  return InternAtom(DimOperation::kFloorDivide, {dividend, divisor},
                    {StrCat("floor(", Bracketed(a), "/", Bracketed(b), ")"),
                     a.NeverNegative() && b.NeverNegative()});
}

Dim SymbolTable::Extreme(DimOperation operation, Dim a, Dim b) {
  const bool is_min = operation == DimOperation::kMin;
  const auto never_below = [](Dim x, Dim y) {
    return (x.is_number() && x.number() >= kBeyondAnyExtent) ||
           (y.is_number() && y.number() <= 0 && x.NeverNegative()) ||
           (x - y).NeverNegative();
  };
  if (never_below(a, b)) return is_min ? b : a;
  if (never_below(b, a)) return is_min ? a : b;
  // max(a, n*(1-a)) is a, or n where a is 0. So it is positive. It cannot be
  // broadcast with a where they differ, so it is entered as a broadcast that
  // already includes a.
  if (const auto n = ValueAtZero(PolynomialOf(a), PolynomialOf(b));
      n && !is_min && a.NeverNegative()) {
    const Dim maximum =
        InternAtom(operation, {PolynomialOf(a), PolynomialOf(b)},
                   {StrCat("nonzero(", a, ",", *n, ")"), true});
    const Dim result = maximum.is_unknown() ? maximum : Broadcast(maximum, a);
    if (!result.is_unknown()) AsExtent(result - 1);
    return result;
  }
  if (PolynomialOf(a) < PolynomialOf(b)) std::swap(a, b);
  return InternAtom(operation, {PolynomialOf(a), PolynomialOf(b)},
                    {StrCat(is_min ? "min(" : "max(", a, ",", b, ")"),
                     is_min ? a.NeverNegative() && b.NeverNegative()
                            : a.NeverNegative() || b.NeverNegative()});
}

// Broadcasting is associative, commutative and idempotent, so its normal form
// is a set.
Dim SymbolTable::Broadcast(Dim a, Dim b) {
  std::set<Polynomial> operands;
  for (const Polynomial& operand : {PolynomialOf(a), PolynomialOf(b)}) {
    const auto& [monomial, factor] = *operand.begin();
    const bool is_atom =
        operand.size() == 1 && monomial.size() == 1 && factor == 1;
    if (is_atom && !atoms_[monomial[0]].broadcast.empty()) {
      operands.merge(std::set(atoms_[monomial[0]].broadcast));
    } else {
      operands.insert(operand);
    }
  }
  if (operands.size() > kLongestFormula) return Dim::Unknown();
  // Distinct symbols may share a label, which is then worth printing once.
  std::set<std::string> labels;
  for (const Polynomial& operand : operands) labels.insert(Print(operand));
  const std::string list = StrJoin(labels, ",");
  return InternAtom(
      DimOperation::kBroadcast, {operands.begin(), operands.end()},
      {labels.size() == 1 ? list : "broadcast(" + list + ")", true, operands});
}

}  // namespace tenon::ir

// The algebra behind symbolic dimensions. A formula is a polynomial over atoms,
// and an atom is a named extent or an operation that does not simplify, such as
// min(seq,512).

#ifndef TENON_FRONTEND_IR_SYMBOLS_H_
#define TENON_FRONTEND_IR_SYMBOLS_H_

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "frontend/ir/polynomial.h"
#include "runtime/dim.h"

namespace tenon::ir {

// Owns formulas, and so outlives every Dim that it made.
class SymbolTable {
 public:
  SymbolTable() = default;
  SymbolTable(const SymbolTable&) = delete;
  SymbolTable& operator=(const SymbolTable&) = delete;

  // A new extent that equals no other. The name is only a label.
  Dim NewSymbol(std::string name);

  // Takes `dim` as the extent of a tensor. An unknown becomes a new symbol, so
  // that what follows from it can be compared, and a formula is known from now
  // on not to be negative.
  Dim AsExtent(Dim dim);

 private:
  struct Atom {
    std::string text;
    bool never_negative;
    // If it is a broadcast, of what. None of these is itself one.
    std::set<Polynomial> broadcast;
  };

  struct Formula final : DimFormula {
    Dim Apply(DimOperation operation, Dim a, Dim b) const override;
    bool NeverNegative() const override { return never_negative; }
    void PrintTo(std::string& out) const override { out += text; }

    SymbolTable* table = nullptr;
    const Polynomial* polynomial = nullptr;
    std::string text;
    bool never_negative = false;
  };

  static Polynomial PolynomialOf(Dim dim);
  std::string Print(const Polynomial& polynomial) const;
  Dim Intern(const std::optional<Polynomial>& polynomial);
  Dim InternAtom(DimOperation operation, std::vector<Polynomial> operands,
                 Atom atom);

  Dim Divide(Dim a, Dim b);
  Dim Extreme(DimOperation operation, Dim a, Dim b);
  Dim Broadcast(Dim a, Dim b);

  std::deque<Atom> atoms_;
  std::map<std::pair<DimOperation, std::vector<Polynomial>>, int> operations_;
  std::map<Polynomial, Formula> formulas_;
  int unknowns_ = 0;
};

}  // namespace tenon::ir

#endif  // TENON_FRONTEND_IR_SYMBOLS_H_

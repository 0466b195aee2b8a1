// A dimension that is a number, a formula such as `past + seq`, or unknown.
//
// Relations are written once over Dim. At load the frontend gives them
// formulas; at run time they see only numbers. The algebra is behind an
// interface, so a program that holds no frontend links none of it.

#ifndef TENON_RUNTIME_DIM_H_
#define TENON_RUNTIME_DIM_H_

#include <cassert>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "runtime/base/shape.h"
#include "runtime/base/small_vector.h"

namespace tenon {

class Dim;

enum class DimOperation : uint8_t {
  kAdd,
  kSubtract,
  kMultiply,
  kFloorDivide,
  kMin,
  kMax,
  kBroadcast,
};

// Formulas are interned: equal ones have the same address.
class DimFormula {
 public:
  // One of `a` and `b` is this formula, and neither is unknown.
  virtual Dim Apply(DimOperation operation, Dim a, Dim b) const = 0;
  virtual bool NeverNegative() const = 0;
  virtual void PrintTo(std::string& out) const = 0;

 protected:
  ~DimFormula() = default;
};

class Dim {
 public:
  constexpr Dim() = default;
  constexpr Dim(int64_t number) : number_(number) {}
  explicit Dim(const DimFormula& formula) : formula_(&formula) {}

  // Equal to nothing, not even itself. The frontend gives each unknown extent
  // that a relation returns a fresh name.
  static Dim Unknown();

  bool is_number() const { return formula_ == nullptr; }
  bool is_unknown() const;
  int64_t number() const {
    assert(is_number());
    return number_;
  }
  const DimFormula* formula() const { return formula_; }

  bool NeverNegative() const {
    return is_number() ? number_ >= 0 : formula_->NeverNegative();
  }

  // Whether they are known to be equal. Dimensions that are not may still be
  // equal at run time: to reject a model, use Conflict.
  friend bool operator==(Dim a, Dim b) {
    return a.number_ == b.number_ && a.formula_ == b.formula_ &&
           (a.is_number() || !a.is_unknown());
  }

 private:
  int64_t number_ = 0;
  const DimFormula* formula_ = nullptr;
};

using Dims = SmallVector<Dim>;

// Overflow and division by zero give an unknown.
Dim Apply(DimOperation operation, Dim a, Dim b);

inline Dim operator+(Dim a, Dim b) { return Apply(DimOperation::kAdd, a, b); }
inline Dim operator-(Dim a, Dim b) {
  return Apply(DimOperation::kSubtract, a, b);
}
inline Dim operator*(Dim a, Dim b) {
  return Apply(DimOperation::kMultiply, a, b);
}
inline Dim FloorDivide(Dim a, Dim b) {
  return Apply(DimOperation::kFloorDivide, a, b);
}
// For a positive `b`.
inline Dim CeilDivide(Dim a, Dim b) { return FloorDivide(a + (b - 1), b); }
inline Dim Min(Dim a, Dim b) { return Apply(DimOperation::kMin, a, b); }
inline Dim Max(Dim a, Dim b) { return Apply(DimOperation::kMax, a, b); }

// Whether it is known to be.
inline bool IsNegative(Dim dim) { return dim.is_number() && dim.number() < 0; }

// Whether they are known to differ.
inline bool Conflict(Dim a, Dim b) {
  return a.is_number() && b.is_number() && a != b;
}

// Of two dimensions that must be equal, the one that says more.
inline Dim Unify(Dim a, Dim b) {
  return b.is_number() || a.is_unknown() ? b : a;
}

// NumPy's rule, or nothing if it is known to fail. This is not the maximum: 0
// with 1 gives 0.
std::optional<Dim> Broadcast(Dim a, Dim b);

Dim Product(std::span<const Dim> dims);

Dims ToDims(std::span<const int64_t> numbers);
// Nothing unless all are numbers.
std::optional<Shape> ToNumbers(std::span<const Dim> dims);

// Prints as 3, batch or ?, and as [batch,3,?].
void AppendTo(std::string& out, const Dim& dim);
void AppendTo(std::string& out, const Dims& dims);

}  // namespace tenon

#endif  // TENON_RUNTIME_DIM_H_

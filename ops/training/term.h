// A float32 or float64 value in a graph that is being built, with the operators
// that let an expansion read like its formula. Mixed types give float64.

#ifndef TENON_OPS_TRAINING_TERM_H_
#define TENON_OPS_TRAINING_TERM_H_

#include "ops/core/op.h"
#include "ops/core/rewriter.h"
#include "runtime/element_type.h"

namespace tenon::ops {

class Term {
 public:
  Term(Rewriter& rewriter, ValueId id) : rewriter_(&rewriter), id_(id) {}

  // A tensor of any type that holds one number, as a float64 scalar.
  static Term Scalar(Rewriter& rewriter, ValueId id);

  ValueId id() const { return id_; }

  // This term in the type of another.
  Term Like(Term other) const { return As(other.type()); }

  friend Term operator+(Term a, Term b);
  friend Term operator-(Term a, Term b);
  friend Term operator*(Term a, Term b);
  friend Term operator/(Term a, Term b);
  friend Term operator+(Term a, double b) { return a + a.Number(b); }
  friend Term operator-(double a, Term b) { return b.Number(a) - b; }
  friend Term operator*(double a, Term b) { return b.Number(a) * b; }
  friend Term Sqrt(Term x);
  friend Term Pow(double base, Term exponent);
  // `test > 0 ? then : otherwise`, of three terms of one type.
  friend Term IfPositive(Term test, Term then, Term otherwise);

  // A constant of this term's type.
  Term Number(double value) const;

 private:
  ElementType type() const { return rewriter_->fact(id_).type.element; }
  Term As(ElementType wanted) const;
  Term Emit(const Op& op, const ValueIds& inputs) const {
    return {*rewriter_, rewriter_->Emit(op, inputs)};
  }
  static Term Combine(const Op& op, Term a, Term b);

  Rewriter* rewriter_;
  ValueId id_;
};

}  // namespace tenon::ops

#endif  // TENON_OPS_TRAINING_TERM_H_

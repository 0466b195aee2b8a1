#include "ops/training/term.h"

#include "ops/math/add_op.h"
#include "ops/math/div_op.h"
#include "ops/math/less_or_equal_op.h"
#include "ops/math/mul_op.h"
#include "ops/math/pow_op.h"
#include "ops/math/sqrt_op.h"
#include "ops/math/sub_op.h"
#include "ops/math/where_op.h"
#include "ops/shape/reshape_op.h"
#include "ops/tensor/cast_op.h"

namespace tenon::ops {

Term Term::Scalar(Rewriter& rewriter, ValueId id) {
  const ValueId scalar =
      rewriter.Emit(ReshapeOp{}, {id, rewriter.Integers({})});
  return Term(rewriter, scalar).As(ElementType::kFloat64);
}

Term Term::Number(double value) const {
  const Tensor number = type() == ElementType::kFloat32
                            ? Tensor::Scalar(static_cast<float>(value))
                            : Tensor::Scalar(value);
  return {*rewriter_, rewriter_->Constant(number)};
}

Term Term::As(ElementType wanted) const {
  return type() == wanted ? *this : Emit(CastOp{.to = wanted}, {id_});
}

Term Term::Combine(const Op& op, Term a, Term b) {
  const ElementType common =
      a.type() == b.type() ? a.type() : ElementType::kFloat64;
  return a.Emit(op, {a.As(common).id(), b.As(common).id()});
}

Term operator+(Term a, Term b) { return Term::Combine(AddOp{}, a, b); }
Term operator-(Term a, Term b) { return Term::Combine(SubOp{}, a, b); }
Term operator*(Term a, Term b) { return Term::Combine(MulOp{}, a, b); }
Term operator/(Term a, Term b) { return Term::Combine(DivOp{}, a, b); }

Term Sqrt(Term x) { return x.Emit(SqrtOp{}, {x.id()}); }

Term Pow(double base, Term exponent) {
  return Term::Combine(PowOp{}, exponent.Number(base), exponent);
}

Term IfPositive(Term test, Term then, Term otherwise) {
  const Term fails = Term::Combine(LessOrEqualOp{}, test, test.Number(0));
  return test.Emit(WhereOp{}, {fails.id(), otherwise.id(), then.id()});
}

}  // namespace tenon::ops

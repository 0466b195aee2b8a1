#include "ops/math/wide_sum.h"

#include <cstddef>

#include "ops/math/add_op.h"
#include "ops/tensor/cast_op.h"

namespace tenon::ops {

ValueId Widened(ValueId value, Rewriter& rewriter) {
  if (!IsNarrowFloat(rewriter.fact(value).type.element)) return value;
  return rewriter.Emit(CastOp{.to = ElementType::kFloat32}, {value});
}

ValueId WideSum(Variadic<const ValueId, const ValueId> terms,
                Rewriter& rewriter) {
  ValueId sum = Widened(terms[0], rewriter);
  for (size_t i = 1; i < terms.size(); ++i) {
    sum = rewriter.Emit(AddOp{}, {sum, Widened(terms[i], rewriter)});
  }
  return sum;
}

ValueId WithTypeOf(ValueId model, ValueId value, Rewriter& rewriter) {
  const ElementType type = rewriter.fact(model).type.element;
  if (rewriter.fact(value).type.element == type) return value;
  return rewriter.Emit(CastOp{.to = type}, {value});
}

}  // namespace tenon::ops

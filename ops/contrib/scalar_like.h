// An attribute as an operand, in an expansion.

#ifndef TENON_OPS_CONTRIB_SCALAR_LIKE_H_
#define TENON_OPS_CONTRIB_SCALAR_LIKE_H_

#include "ops/core/definition.h"
#include "ops/math/mul_op.h"
#include "ops/tensor/cast_op.h"

namespace tenon::ops {

// In the element type of `like`.
inline ValueId ScalarLike(Rewriter& rewriter, float value, ValueId like) {
  return rewriter.Emit(CastOp{.to = rewriter.fact(like).type.element},
                       {rewriter.Constant(Tensor::Scalar(value))});
}

inline ValueId Times(Rewriter& rewriter, ValueId x, float factor) {
  if (factor == 1) return x;
  return rewriter.Emit(MulOp{}, {x, ScalarLike(rewriter, factor, x)});
}

}  // namespace tenon::ops

#endif  // TENON_OPS_CONTRIB_SCALAR_LIKE_H_

// A GEMM of bytes with a float result, in the form that a dynamic quantiser
// writes and the passes fuse.

#ifndef TENON_OPS_CONTRIB_SCALED_PRODUCT_H_
#define TENON_OPS_CONTRIB_SCALED_PRODUCT_H_

#include <initializer_list>

#include "ops/contrib/add_if_given.h"
#include "ops/core/definition.h"
#include "ops/core/mat_mul_shape.h"
#include "ops/math/mul_op.h"
#include "ops/quant/mat_mul_integer_op.h"
#include "ops/tensor/cast_op.h"

namespace tenon::ops {

struct QuantizedFactor {
  ValueId codes;
  ValueId scale;
  ValueId zero_point;  // May be kNoValue.
};

// It has the type of the scales, but is computed in float32.
inline ValueId ScaledProduct(Rewriter& rewriter, const QuantizedFactor& a,
                             const QuantizedFactor& b, const ValueId* bias) {
  const auto as = [&](ElementType type, ValueId x) {
    if (rewriter.fact(x).type.element == type) return x;
    return rewriter.Emit(CastOp{.to = type}, {x});
  };
  constexpr ElementType kWide = ElementType::kFloat32;
  const ValueId sums = rewriter.Emit(
      MatMulIntegerOp{}, {a.codes, b.codes, a.zero_point, b.zero_point});
  const ValueId unit =
      rewriter.Emit(MulOp{}, {as(kWide, a.scale), as(kWide, b.scale)});
  const ValueId product = rewriter.Emit(MulOp{}, {as(kWide, sums), unit});
  return AddIfGiven(rewriter, as(rewriter.fact(b.scale).type.element, product),
                    bias);
}

// The shape of that, to which the scales and the bias must broadcast.
inline Result<Dims> ScaledProductShape(
    const Fact& a, const Fact& b, std::initializer_list<const Fact*> others) {
  TENON_ASSIGN(Dims y, MatMulShape(a.dims(), b.dims()));
  for (const Fact* other : others) {
    if (other != nullptr)
      TENON_TRY(CheckBroadcastsTo(other->dims(), y).At("a scale or the bias"));
  }
  return y;
}

}  // namespace tenon::ops

#endif  // TENON_OPS_CONTRIB_SCALED_PRODUCT_H_

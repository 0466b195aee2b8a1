// The QLinear operators are an ordinary one between these two.

#ifndef TENON_OPS_CONTRIB_QUANTIZED_H_
#define TENON_OPS_CONTRIB_QUANTIZED_H_

#include "ops/core/definition.h"
#include "ops/quant/dequantize_linear_op.h"
#include "ops/quant/quantize_linear_op.h"

namespace tenon::ops {

inline ValueId Dequantized(Rewriter& rewriter, ValueId x, ValueId scale,
                           const ValueId* zero_point) {
  return rewriter.Emit(ops::DequantizeLinearOp{},
                       {x, scale, OrNone(zero_point)});
}

// In the element type of `like`.
inline ValueIds Quantized(Rewriter& rewriter, ValueId y, ValueId scale,
                          const ValueId* zero_point, ValueId like) {
  const auto type = static_cast<int64_t>(rewriter.fact(like).type.element);
  return {rewriter.Emit(ops::QuantizeLinearOp{.output_dtype = type},
                        {y, scale, OrNone(zero_point)})};
}

}  // namespace tenon::ops

#endif  // TENON_OPS_CONTRIB_QUANTIZED_H_

// The QLinear operators are an ordinary one between Dequantized and Quantized,
// with one scale and one zero point for each tensor.

#ifndef TENON_OPS_CONTRIB_QUANTIZED_H_
#define TENON_OPS_CONTRIB_QUANTIZED_H_

#include <string_view>

#include "ops/core/definition.h"
#include "ops/core/one_element.h"
#include "ops/quant/dequantize_linear_op.h"
#include "ops/quant/quantize_linear_op.h"
#include "ops/shape/reshape_op.h"

namespace tenon::ops {

// Refuses a list, which the standard's operators would spread along axis 1. If
// only a run can tell, a Reshape fails it.
inline Result<ValueId> PerTensor(Rewriter& rewriter, std::string_view name,
                                 const ValueId* value) {
  if (value == nullptr) return kNoValue;
  const Fact& fact = rewriter.fact(*value);
  TENON_TRY(CheckOneElement(name, &fact));
  if (fact.shape && Product(fact.dims()) == 1) return *value;
  return rewriter.Emit(ReshapeOp{}, {*value, rewriter.Integers({})});
}

// The inputs of a QuantizeLinear or a DequantizeLinear.
inline Result<ValueIds> PerTensorInputs(Rewriter& rewriter, ValueId x,
                                        ValueId scale,
                                        const ValueId* zero_point) {
  ValueIds inputs = {x, kNoValue, kNoValue};
  TENON_ASSIGN(inputs[1], PerTensor(rewriter, "scale", &scale));
  TENON_ASSIGN(inputs[2], PerTensor(rewriter, "zero point", zero_point));
  return inputs;
}

inline Result<ValueId> Dequantized(Rewriter& rewriter, ValueId x, ValueId scale,
                                   const ValueId* zero_point) {
  TENON_ASSIGN(const ValueIds inputs,
               PerTensorInputs(rewriter, x, scale, zero_point));
  return rewriter.Emit(ops::DequantizeLinearOp{}, inputs);
}

// In the element type of `like`.
inline Result<ValueIds> Quantized(Rewriter& rewriter, ValueId y, ValueId scale,
                                  const ValueId* zero_point, ValueId like) {
  const auto type = static_cast<int64_t>(rewriter.fact(like).type.element);
  TENON_ASSIGN(const ValueIds inputs,
               PerTensorInputs(rewriter, y, scale, zero_point));
  return ValueIds{
      rewriter.Emit(ops::QuantizeLinearOp{.output_dtype = type}, inputs)};
}

}  // namespace tenon::ops

#endif  // TENON_OPS_CONTRIB_QUANTIZED_H_

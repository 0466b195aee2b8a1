// The shapes of a MatMul with block-quantised weights.

#ifndef TENON_OPS_CONTRIB_BLOCK_QUANTIZED_SHAPES_H_
#define TENON_OPS_CONTRIB_BLOCK_QUANTIZED_SHAPES_H_

#include <string_view>

#include "ops/core/definition.h"

namespace tenon::ops {

// The `accuracy_level` of MatMulNBits that allows its input to be rounded.
inline constexpr int64_t kInt8AccuracyLevel = 4;

// Files store these inputs in several shapes. Passes one that is absent.
inline Status ExpectSize(std::string_view name, const Fact* input, Dim size) {
  if (input == nullptr || !input->shape ||
      !Conflict(Product(input->dims()), size))
    return Ok();
  return Invalid("input ", name, " must have ", size,
                 " elements, but its shape is ", input->dims());
}

template <typename O>
Status InferBlockQuantizedMatMul(const Infer<O>& node) {
  if (!node.in.a.shape) return Ok();
  Dims shape = node.in.a.dims();
  if (Conflict(shape.back(), node.op.k))
    return Invalid("K is ", node.op.k, ", but A has shape ", shape);
  shape.back() = node.op.n;
  node.out.y.shape = shape;
  return Ok();
}

}  // namespace tenon::ops

#endif  // TENON_OPS_CONTRIB_BLOCK_QUANTIZED_SHAPES_H_

// Reads the QuantizeLinear and DequantizeLinear nodes that integer kernels can
// take over: between float32 and 8 bits, with constant parameters.

#ifndef TENON_FRONTEND_PASSES_BYTE_QUANTIZATION_H_
#define TENON_FRONTEND_PASSES_BYTE_QUANTIZATION_H_

#include <cstdint>
#include <optional>

#include "frontend/passes/pass.h"

namespace tenon::passes {

struct ByteQuantization {
  // Nothing if the node is null, or is not such a one.
  static std::optional<ByteQuantization> Of(const ir::Node* node,
                                            const Rewriter& rewriter);
  // The same, if one scale serves the whole tensor.
  static std::optional<ByteQuantization> PerTensor(const ir::Node* node,
                                                   const Rewriter& rewriter);
  // The same, if it is a DequantizeLinear.
  static std::optional<ByteQuantization> Dequantizing(const ir::Node* node,
                                                      const Rewriter& rewriter);

  // Of two with one scale: whether each byte stands for the same number in
  // both.
  bool SameAs(const ByteQuantization& other) const {
    return type == other.type && sole_scale == other.sole_scale &&
           sole_zero_point == other.sole_zero_point;
  }

  // The node's first input.
  ValueId source;
  ValueId scale;
  ValueId zero_point;  // May be kNoValue.
  ElementType type;
  // Absent if there is only one scale, which is then below with its zero point.
  std::optional<size_t> axis;
  float sole_scale = 0;
  int64_t sole_zero_point = 0;
};

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_BYTE_QUANTIZATION_H_

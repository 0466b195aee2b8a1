// A dense layer's weights in 8 bits, for an input in 8 bits. The sums are
// exact, and are scaled before their epilogue.

#ifndef TENON_OPS_CPU_DENSE_INTEGER_WEIGHTS_H_
#define TENON_OPS_CPU_DENSE_INTEGER_WEIGHTS_H_

#include <cstddef>
#include <cstdint>

#include "ops/cpu/dense/dense_input.h"
#include "ops/cpu/dense/dense_layer.h"
#include "ops/cpu/quantized/byte_array.h"
#include "ops/cpu/quantized/weights.h"
#include "runtime/element_type.h"

namespace tenon::cpu {

struct LayerQuantization {
  bool input_is_signed;
  float input_scale;
  float input_zero_point;

  // The steps are 1 for a value a column, and 0 for one that all share.
  const float* scales;
  int64_t scale_step;
  ByteArray zero_points;  // Of the weights' type. Its data is null for zeros.
  int64_t zero_point_step;

  // Unless it is float32, the output is requantised.
  ElementType output_type;
  float output_scale;
  float output_zero_point;
};

// PackWeights packs them.
struct IntegerWeights {
  uint64_t packed_bytes() const { return layout.packed_bytes(); }

  // It also serves any narrower weights of the same depth.
  DenseTiling Tiling(const DenseInput& input) const;

  // The input has no `scales`.
  void Multiply(const std::byte* packed, const LayerQuantization& quantization,
                const DenseInput& input, const DenseTile& tile,
                std::byte* scratch) const;

  WeightLayout layout;  // Of one matrix.
};

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_DENSE_INTEGER_WEIGHTS_H_

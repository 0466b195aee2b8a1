// Linear quantisation of whole tensors, for every quantised type:
//
//   quantized = saturate(value / scale + zero_point)
//   value = (quantized - zero_point) * scale
//
// To an integer, the quotient is rounded to nearest even before the zero point
// is added, and NaN gives the lowest value.

#ifndef TENON_OPS_CPU_QUANTIZED_QUANTIZE_H_
#define TENON_OPS_CPU_QUANTIZED_QUANTIZE_H_

#include <cstdint>

#include "runtime/base/shape.h"
#include "runtime/element_type.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {

// Which elements share a scale and a zero point.
struct Granularity {
  static Granularity PerTensor(int64_t size) { return {{1, 1, size}}; }

  AxisSplit split;
  // If zero, the parameters have shape [extent]. Otherwise they have shape
  // [outer, ceil(extent / block), inner]. It is at most the extent.
  int64_t block = 0;
};

template <typename Real>
struct Quantization {
  Granularity granularity;
  const Real* scales;
  // Null for zeros.
  const Real* zero_points;
};

struct QuantizeOptions {
  // If this is a 16-bit float, the division's operands and result are rounded
  // to it.
  ElementType precision = ElementType::kUndefined;
  // Whether an 8-bit float saturates. The other types always do.
  bool saturate = true;
};

// Divides in Real, which is float or double.
template <typename Real>
void Quantize(const Quantization<Real>& quantization, ElementType from,
              const void* input, ElementType to, void* output,
              QuantizeOptions options, ThreadPool& pool);

// Computes in float32, and then rounds to `to`.
void Dequantize(const Quantization<float>& quantization, ElementType from,
                const void* input, ElementType to, void* output,
                ThreadPool& pool);

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_QUANTIZED_QUANTIZE_H_

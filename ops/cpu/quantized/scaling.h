// Vectorised steps between floats and small integers, on the calling thread.
//
// A quotient is rounded to nearest even before its zero point is added, and the
// sum saturates. NaN gives the lowest value.

#ifndef TENON_OPS_CPU_QUANTIZED_SCALING_H_
#define TENON_OPS_CPU_QUANTIZED_SCALING_H_

#include <cstddef>
#include <cstdint>
#include <optional>

#include "ops/shared/epilogue.h"
#include "runtime/element_type.h"

namespace tenon::cpu {

// An integer type of 16 bits or fewer.
struct SmallInteger {
  static bool Includes(ElementType type) {
    return IsInteger(type) && BitsOf(type) <= 16;
  }
  static SmallInteger Of(ElementType type);

  int32_t lowest;
  int32_t highest;
  size_t bytes;
};

// Each element has a scale and a zero point of its own.
struct ScaledRun {
  int64_t count;
  const float* scales;
  const float* zero_points;
};

void QuantizeRun(const ScaledRun& run, const float* input, SmallInteger type,
                 void* output);
void DequantizeRun(const ScaledRun& run, SmallInteger type, const void* input,
                   float* output);

// One scale and zero point for a whole array of int8 or uint8.
struct ByteScale {
  SmallInteger type;
  float scale;
  float zero_point;
};

void QuantizeRun(const ByteScale& to, int64_t count, const float* input,
                 uint8_t* output);

// The same for `count` pixels, from planes that are `plane` apart to
// interleaved colours.
inline constexpr int64_t kColours = 3;
void QuantizeColours(const ByteScale& to, int64_t count, const float* input,
                     int64_t plane, uint8_t* output);

// Both are NaN if any value is.
struct Extremes {
  float low;
  float high;
};
Extremes ExtremesWithZero(const float* values, int64_t count);

// The next two divide their scales by the output's beforehand, which is
// positive. An output may be
// one of the inputs.

// c = quantize(max(dequantize(a) + dequantize(b), floor))
struct QuantizedSum {
  ByteScale a;
  ByteScale b;
  ByteScale c;
  float floor;
};
void AddRun(const QuantizedSum& sum, int64_t count, const uint8_t* a,
            const uint8_t* b, uint8_t* c);

// y = quantize(max(dequantize(x) * factor + shift, floor)), for the rows of a
// dense matrix. Both have a value a column, or are null.
struct QuantizedAffine {
  ByteScale x;
  ByteScale y;
  const float* factors;
  const float* shifts;
  float floor;
};
void ScaleRows(const QuantizedAffine& affine, int64_t rows, int64_t columns,
               const uint8_t* x, uint8_t* y);

// What becomes of the sums of an integer product. The bias is added, and then
// an int32 output takes them as they are. An int8 or uint8 output takes
//
//   quantize(sum * (row_scale * column_scale / scale))
//
// With an epilogue there are no row scales. A float32 output then takes
// epilogue(sum * column_scale), and the others that quantised.
struct IntegerOutput {
  // The same, with its origin moved.
  IntegerOutput From(int64_t row, int64_t column) const;

  // Whether it is of bytes, each a clamp of its sum times a factor plus a shift
  // that only the column decides. The division by `scale` is then made on
  // those.
  bool is_affine() const {
    if (SizeOf(type) != 1) return false;
    if (!epilogue) return rows_share_scale;
    return epilogue->residual == nullptr &&
           !epilogue->activation.needs_pass() && scale >= 0x1p-50F &&
           scale <= 0x1p50F;
  }

  ElementType type = ElementType::kInt32;
  std::byte* data = nullptr;
  // In elements, from one row to the next.
  int64_t stride = 0;
  // Null, or one a column.
  const int32_t* bias = nullptr;

  // An int32 output has none of these.
  const float* row_scales = nullptr;
  bool rows_share_scale = false;
  const float* column_scales = nullptr;
  float scale = 1;
  float zero_point = 0;
  std::optional<Epilogue<float>> epilogue;
};

// The most columns of sums that are held at once. A multiple of any panel.
inline constexpr int64_t kSumColumns = 64;

// The rows of `sums` are kSumColumns apart. They include the bias, and may be
// overwritten.
void StoreSums(int32_t* sums, int64_t rows, int64_t columns,
               const IntegerOutput& output);

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_QUANTIZED_SCALING_H_

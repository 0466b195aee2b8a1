#include "ops/cpu/quantized/scaling.h"

#include <cstdint>

#include "ops/cpu/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/cpu/quantized/scaling.cc"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"
#include "ops/cpu/elementwise/vector_loop-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

using IntegerTag = hn::RebindToSigned<FloatTag>;
using UnsignedTag = hn::RebindToUnsigned<FloatTag>;

// Clamping comes first, so that nothing is too large to convert. Its bounds are
// whole numbers, so that changes no result.
template <typename Bits>
HWY_INLINE auto RoundToBits(FloatVector quotient, FloatVector zero_point,
                            SmallInteger type) {
  const FloatVector low = hn::Sub(Splat(type.lowest), zero_point);
  const FloatVector high = hn::Sub(Splat(type.highest), zero_point);
  const FloatVector clamped =
      hn::Min(hn::IfThenElse(hn::Gt(quotient, low), quotient, low), high);
  const auto value = hn::Add(hn::NearestInt(clamped),
                             hn::ConvertInRangeTo(IntegerTag(), zero_point));
  const auto mask = hn::Set(UnsignedTag(), type.highest - type.lowest);
  return hn::TruncateTo(hn::Rebind<Bits, FloatTag>(),
                        hn::And(hn::BitCast(UnsignedTag(), value), mask));
}

template <typename Bits>
void QuantizeTo(const ScaledRun run, const float* input, SmallInteger type,
                Bits* output) {
  ForEachVector(run.count, [=](auto at) HWY_ATTR {
    const FloatVector quotient = hn::Div(at.Load(input), at.Load(run.scales));
    at.Store(RoundToBits<Bits>(quotient, at.Load(run.zero_points), type),
             output);
  });
}

template <typename Bits>
void DequantizeFrom(const ScaledRun run, SmallInteger type, const Bits* input,
                    float* output) {
  ForEachVector(run.count, [=](auto at) HWY_ATTR {
    const auto sign = hn::Set(IntegerTag(), -type.lowest);
    const auto bits = hn::PromoteTo(IntegerTag(), at.Load(input));
    const FloatVector value =
        hn::ConvertTo(FloatTag(), hn::Sub(hn::Xor(bits, sign), sign));
    at.Store(
        hn::Mul(hn::Sub(value, at.Load(run.zero_points)), at.Load(run.scales)),
        output);
  });
}

template <class At>
HWY_INLINE auto Biased(At at, const int32_t* sums, const int32_t* bias) {
  return bias == nullptr ? at.Load(sums)
                         : hn::Add(at.Load(sums), at.Load(bias));
}

}  // namespace

void QuantizeVectors(const ScaledRun& run, const float* input,
                     SmallInteger type, void* output) {
  type.bytes == 1
      ? QuantizeTo(run, input, type, static_cast<uint8_t*>(output))
      : QuantizeTo(run, input, type, static_cast<uint16_t*>(output));
}

void DequantizeVectors(const ScaledRun& run, SmallInteger type,
                       const void* input, float* output) {
  type.bytes == 1
      ? DequantizeFrom(run, type, static_cast<const uint8_t*>(input), output)
      : DequantizeFrom(run, type, static_cast<const uint16_t*>(input), output);
}

void CopySums(const int32_t* sums, int64_t rows, int64_t columns,
              const IntegerOutput output) {
  for (int64_t row = 0; row < rows; ++row, sums += kSumColumns) {
    int32_t* line =
        reinterpret_cast<int32_t*>(output.data) + row * output.stride;
    ForEachVector(columns, [=](auto at) HWY_ATTR {
      at.Store(Biased(at, sums, output.bias), line);
    });
  }
}

void RequantizeSums(const int32_t* sums, int64_t rows, int64_t columns,
                    const IntegerOutput output) {
  const SmallInteger type = SmallInteger::Of(output.type);
  for (int64_t row = 0; row < rows; ++row, sums += kSumColumns) {
    uint8_t* line =
        reinterpret_cast<uint8_t*>(output.data) + row * output.stride;
    const float scale = output.row_scales[output.rows_share_scale ? 0 : row];
    ForEachVector(columns, [=](auto at) HWY_ATTR {
      const FloatVector factor =
          hn::Div(hn::Mul(Splat(scale), at.Load(output.column_scales)),
                  Splat(output.scale));
      const FloatVector sum =
          hn::ConvertTo(FloatTag(), Biased(at, sums, output.bias));
      at.Store(RoundToBits<uint8_t>(hn::Mul(sum, factor),
                                    Splat(output.zero_point), type),
               line);
    });
  }
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {

SmallInteger SmallInteger::Of(ElementType type) {
  using enum ElementType;
  const bool is_signed =
      type == kInt2 || type == kInt4 || type == kInt8 || type == kInt16;
  const int32_t values = 1 << BitsOf(type);
  const int32_t lowest = is_signed ? -values / 2 : 0;
  return {lowest, lowest + values - 1, SizeOf(type)};
}

void QuantizeRun(const ScaledRun& run, const float* input, SmallInteger type,
                 void* output) {
  TENON_DISPATCH(QuantizeVectors)(run, input, type, output);
}

void DequantizeRun(const ScaledRun& run, SmallInteger type, const void* input,
                   float* output) {
  TENON_DISPATCH(DequantizeVectors)(run, type, input, output);
}

IntegerOutput IntegerOutput::From(int64_t row, int64_t column) const {
  IntegerOutput moved = *this;
  moved.data += (row * stride + column) * SizeOf(type);
  if (bias != nullptr) moved.bias += column;
  if (type != ElementType::kInt32) {
    moved.row_scales += rows_share_scale ? 0 : row;
    moved.column_scales += column;
  }
  return moved;
}

void StoreSums(const int32_t* sums, int64_t rows, int64_t columns,
               const IntegerOutput& output) {
  const auto store = output.type == ElementType::kInt32
                         ? TENON_DISPATCH(CopySums)
                         : TENON_DISPATCH(RequantizeSums);
  store(sums, rows, columns, output);
}

}  // namespace tenon::cpu
#endif

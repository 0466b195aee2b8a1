#include "ops/cpu/quantized/scaling.h"

#include <cmath>
#include <cstdint>

#include "ops/cpu/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/cpu/quantized/scaling.cc"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"
#include "ops/cpu/elementwise/vector_loop-inl.h"
#include "ops/cpu/elementwise/vector_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

using IntegerTag = hn::RebindToSigned<FloatTag>;
using UnsignedTag = hn::RebindToUnsigned<FloatTag>;

// Clamping comes first, so that nothing is too large to convert. Its bounds are
// whole numbers, so that changes no result.
template <typename Bits, bool kMayBeNarrow = false>
HWY_INLINE auto RoundToBits(FloatVector quotient, FloatVector zero_point,
                            SmallInteger type) {
  const FloatVector low = hn::Sub(Splat(type.lowest), zero_point);
  const FloatVector high = hn::Sub(Splat(type.highest), zero_point);
  const FloatVector clamped =
      hn::Min(hn::IfThenElse(hn::Gt(quotient, low), quotient, low), high);
  // Adding this rounds, and leaves the integer in the low bits.
  const FloatVector rounded = hn::Add(clamped, Splat(0x1.8p23F));
  auto value = hn::Add(hn::BitCast(IntegerTag(), rounded),
                       hn::ConvertInRangeTo(IntegerTag(), zero_point));
  if constexpr (kMayBeNarrow)
    value = hn::And(value, hn::Set(IntegerTag(), type.highest - type.lowest));
  return hn::TruncateTo(hn::Rebind<Bits, FloatTag>(),
                        hn::BitCast(UnsignedTag(), value));
}

template <typename Bits>
void QuantizeTo(const ScaledRun run, const float* input, SmallInteger type,
                Bits* output) {
  ForEachVector(run.count, [=](auto at) HWY_ATTR {
    const FloatVector quotient = hn::Div(at.Load(input), at.Load(run.scales));
    at.Store(RoundToBits<Bits, /*kMayBeNarrow=*/true>(
                 quotient, at.Load(run.zero_points), type),
             output);
  });
}

template <class V>
HWY_INLINE FloatVector Dequantized(V bits, SmallInteger type, FloatVector scale,
                                   FloatVector zero_point) {
  const auto sign = hn::Set(IntegerTag(), -type.lowest);
  const auto raised = hn::Xor(hn::PromoteTo(IntegerTag(), bits), sign);
  return hn::Mul(hn::Sub(hn::ConvertTo(FloatTag(), raised),
                         hn::Sub(zero_point, Splat(type.lowest))),
                 scale);
}

template <typename Bits>
void DequantizeFrom(const ScaledRun run, SmallInteger type, const Bits* input,
                    float* output) {
  ForEachVector(run.count, [=](auto at) HWY_ATTR {
    at.Store(Dequantized(at.Load(input), type, at.Load(run.scales),
                         at.Load(run.zero_points)),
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

void QuantizeEvenly(const ByteScale to, int64_t count, const float* input,
                    uint8_t* output) {
  ForEachVector(count, [=](auto at) HWY_ATTR {
    at.Store(RoundToBits<uint8_t>(hn::Div(at.Load(input), Splat(to.scale)),
                                  Splat(to.zero_point), to.type),
             output);
  });
}

Extremes FindExtremes(const float* values, int64_t count) {
  FloatVector low = Splat(0), high = low;
  auto any_nan = hn::MaskFalse(FloatTag());
  // The tail's other lanes are zero.
  ForEachVector(count, [&](auto at) HWY_ATTR {
    const FloatVector x = at.Load(values);
    low = hn::Min(low, x);
    high = hn::Max(high, x);
    any_nan = hn::Or(any_nan, hn::IsNaN(x));
  });
  if (!hn::AllFalse(FloatTag(), any_nan)) return {NAN, NAN};
  return {hn::ReduceMin(FloatTag(), low), hn::ReduceMax(FloatTag(), high)};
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

void AddVectors(const QuantizedSum sum, int64_t count, const uint8_t* a,
                const uint8_t* b, uint8_t* c) {
  ForEachVector(count, [=](auto at) HWY_ATTR {
    const auto load = [&](const uint8_t* bytes, const ByteScale& of) HWY_ATTR {
      return Dequantized(at.Load(bytes), of.type, Splat(of.scale),
                         Splat(of.zero_point));
    };
    const FloatVector total = hn::Add(load(a, sum.a), load(b, sum.b));
    const FloatVector raised = hn::IfThenElse(hn::Lt(total, Splat(sum.floor)),
                                              Splat(sum.floor), total);
    at.Store(RoundToBits<uint8_t>(hn::Div(raised, Splat(sum.c.scale)),
                                  Splat(sum.c.zero_point), sum.c.type),
             c);
  });
}

void RequantizeSums(const int32_t* sums, int64_t rows, int64_t columns,
                    const IntegerOutput output) {
  const SmallInteger type = SmallInteger::Of(output.type);
  ForEachVector(columns, [=](auto at) HWY_ATTR {
    FloatVector factor = Splat(0);
    for (int64_t row = 0; row < rows; ++row) {
      if (row == 0 || !output.rows_share_scale) {
        factor = hn::Div(hn::Mul(Splat(output.row_scales[row]),
                                 at.Load(output.column_scales)),
                         Splat(output.scale));
      }
      const FloatVector sum = hn::ConvertTo(
          FloatTag(), Biased(at, sums + row * kSumColumns, output.bias));
      at.Store(RoundToBits<uint8_t>(hn::Mul(sum, factor),
                                    Splat(output.zero_point), type),
               reinterpret_cast<uint8_t*>(output.data) + row * output.stride);
    }
  });
}

// Calls `store(at, row, value)` with all of the epilogue that needs no pass.
template <typename Store>
HWY_INLINE void ScaleSums(const int32_t* sums, int64_t rows, int64_t columns,
                          const IntegerOutput& output, Store store) {
  const Epilogue<float> epilogue = *output.epilogue;
  const bool clamps = epilogue.activation.kind == Activation::Kind::kClamp;
  const FloatVector min = Splat(epilogue.activation.min),
                    max = Splat(epilogue.activation.max);
  ForEachVector(columns, [&](auto at) HWY_ATTR {
    const FloatVector scale = at.Load(output.column_scales);
    const FloatVector bias =
        epilogue.bias != nullptr ? at.Load(epilogue.bias) : Splat(0);
    for (int64_t row = 0; row < rows; ++row) {
      FloatVector x = hn::MulAdd(
          hn::ConvertTo(FloatTag(), at.Load(sums + row * kSumColumns)), scale,
          bias);
      if (epilogue.residual != nullptr)
        x = hn::Add(
            x, at.Load(epilogue.residual + row * epilogue.residual_stride));
      store(at, row, clamps ? ClampKeepingNan(x, min, max) : x);
    }
  });
}

HWY_NOINLINE void ScaleToFloats(const int32_t* sums, int64_t rows,
                                int64_t columns, const IntegerOutput& output,
                                float* target, int64_t stride) {
  ScaleSums(sums, rows, columns, output,
            [=](auto at, int64_t row, FloatVector x)
                HWY_ATTR { at.Store(x, target + row * stride); });
  if (output.epilogue->activation.needs_pass())
    output.epilogue->activation.RunPass(target, rows, columns, stride);
}

void FinishSums(int32_t* sums, int64_t rows, int64_t columns,
                const IntegerOutput output) {
  if (output.type == ElementType::kFloat32)
    return ScaleToFloats(sums, rows, columns, output,
                         reinterpret_cast<float*>(output.data), output.stride);
  const SmallInteger type = SmallInteger::Of(output.type);
  const auto store = [=, inverse = 1 / output.scale](auto at, int64_t row,
                                                     FloatVector x) HWY_ATTR {
    at.Store(RoundToBits<uint8_t>(hn::Mul(x, Splat(inverse)),
                                  Splat(output.zero_point), type),
             reinterpret_cast<uint8_t*>(output.data) + row * output.stride);
  };
  if (!output.epilogue->activation.needs_pass())
    return ScaleSums(sums, rows, columns, output, store);
  auto* const values = reinterpret_cast<float*>(sums);
  ScaleToFloats(sums, rows, columns, output, values, kSumColumns);
  for (int64_t row = 0; row < rows; ++row)
    ForEachVector(columns, [&](auto at) HWY_ATTR {
      store(at, row, at.Load(values + row * kSumColumns));
    });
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

void QuantizeRun(const ByteScale& to, int64_t count, const float* input,
                 uint8_t* output) {
  TENON_DISPATCH(QuantizeEvenly)(to, count, input, output);
}

Extremes ExtremesWithZero(const float* values, int64_t count) {
  return TENON_DISPATCH(FindExtremes)(values, count);
}

void DequantizeRun(const ScaledRun& run, SmallInteger type, const void* input,
                   float* output) {
  TENON_DISPATCH(DequantizeVectors)(run, type, input, output);
}

IntegerOutput IntegerOutput::From(int64_t row, int64_t column) const {
  IntegerOutput moved = *this;
  moved.data += (row * stride + column) * SizeOf(type);
  if (bias != nullptr) moved.bias += column;
  if (row_scales != nullptr && !rows_share_scale) moved.row_scales += row;
  if (column_scales != nullptr) moved.column_scales += column;
  if (epilogue) moved.epilogue = epilogue->From(row, column);
  return moved;
}

void AddRun(const QuantizedSum& sum, int64_t count, const uint8_t* a,
            const uint8_t* b, uint8_t* c) {
  TENON_DISPATCH(AddVectors)(sum, count, a, b, c);
}

void StoreSums(int32_t* sums, int64_t rows, int64_t columns,
               const IntegerOutput& output) {
  if (output.epilogue)
    return TENON_DISPATCH(FinishSums)(sums, rows, columns, output);
  const auto store = output.type == ElementType::kInt32
                         ? TENON_DISPATCH(CopySums)
                         : TENON_DISPATCH(RequantizeSums);
  store(sums, rows, columns, output);
}

}  // namespace tenon::cpu
#endif

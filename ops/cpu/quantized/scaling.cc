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
#include "ops/cpu/quantized/byte_vectors-inl.h"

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

// A NaN gives `low`.
HWY_INLINE FloatVector AtLeast(FloatVector x, FloatVector low) {
#if HWY_ARCH_X86
  // Its maximum is the second operand unless the first is greater.
  return hn::Max(x, low);
#else
  return hn::IfThenElse(hn::Gt(x, low), x, low);
#endif
}

// Rounds quotients to bytes. Four vectors at a time share their narrowing.
class ByteRounder {
 public:
  // A quotient below `floor` counts as that, and so does a NaN.
  explicit HWY_INLINE ByteRounder(const ByteScale& to, float floor = -INFINITY)
      : low_(Splat(std::fmax(to.type.lowest - to.zero_point, floor))),
        high_(Splat(to.type.highest - to.zero_point)),
        zero_point_(hn::Set(
            PairTag(), static_cast<int16_t>(to.zero_point - to.type.lowest))),
        flip_(hn::Set(ByteTag(), -to.type.lowest)) {}

  // In block order.
  HWY_INLINE ByteVector Round(const FloatVector (&quotients)[4]) const {
    SumVector rounded[4];
#pragma unroll
    for (int v = 0; v < 4; ++v)
      rounded[v] = RoundInRange(hn::Min(AtLeast(quotients[v], low_), high_));
    return hn::Xor(NarrowInBlocks(rounded, zero_point_), flip_);
  }

  // Of `quotient(at)` for a whole vector of bytes from `first` on.
  template <typename Quotient>
  HWY_INLINE ByteVector RoundFrom(int64_t first, Quotient quotient) const {
    FloatVector quotients[4];
#pragma unroll
    for (int v = 0; v < 4; ++v)
      quotients[v] = quotient(WholeVector{first + v * kSumLanes});
    return InVectorOrder(Round(quotients));
  }

  template <typename Quotient>
  HWY_INLINE void Fill(int64_t count, uint8_t* output,
                       Quotient quotient) const {
    int64_t done = 0;
    for (; done + kByteLanes <= count; done += kByteLanes)
      hn::StoreU(RoundFrom(done, quotient), ByteTag(), output + done);
    ForEachVector(count - done, [&](auto at) HWY_ATTR {
      at.index += done;
      const FloatVector x = quotient(at);
      at.Store(hn::ResizeBitCast(hn::Rebind<uint8_t, FloatTag>(),
                                 InVectorOrder(Round({x, x, x, x}))),
               output);
    });
  }

 private:
  FloatVector low_;
  FloatVector high_;
  PairVector zero_point_;
  ByteVector flip_;
};

// Less the zero point, and not yet scaled.
template <class V>
HWY_INLINE FloatVector Centred(V bytes, const ByteScale& of) {
  return hn::Sub(hn::ConvertTo(FloatTag(), hn::PromoteTo(IntegerTag(), bytes)),
                 Splat(of.zero_point));
}

template <typename Byte>
void AddBytes(const QuantizedSum sum, int64_t count, const Byte* a,
              const Byte* b, uint8_t* c) {
  // Ratios of the scales would spare the division, but round ties otherwise
  // than the operators that this stands for, and than a GPU.
  ByteRounder(sum.c, sum.floor / sum.c.scale)
      .Fill(count, c, [&](auto at) HWY_ATTR {
        const auto real = [&](const Byte* bytes, const ByteScale& of) HWY_ATTR {
          return hn::Mul(Centred(at.Load(bytes), of), Splat(of.scale));
        };
        return hn::Div(hn::Add(real(a, sum.a), real(b, sum.b)),
                       Splat(sum.c.scale));
      });
}

template <typename Byte>
void ScaleBytes(const QuantizedAffine affine, int64_t rows, int64_t columns,
                const Byte* x, uint8_t* y) {
  const FloatVector ratio = Splat(affine.x.scale / affine.y.scale),
                    inverse = Splat(1 / affine.y.scale),
                    floor = Splat(affine.floor / affine.y.scale);
  const bool has_floor = affine.floor > -INFINITY;
  const ByteRounder rounder(affine.y);
  for (int64_t row = 0; row < rows; ++row, x += columns, y += columns) {
    rounder.Fill(columns, y, [&](auto at) HWY_ATTR {
      FloatVector value = hn::Mul(Centred(at.Load(x), affine.x), ratio);
      if (affine.factors != nullptr)
        value = hn::Mul(value, at.Load(affine.factors));
      if (affine.shifts != nullptr)
        value = hn::MulAdd(at.Load(affine.shifts), inverse, value);
      // A NaN stays, to give the lowest value.
      return has_floor ? hn::IfThenElse(hn::Lt(value, floor), floor, value)
                       : value;
    });
  }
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
  ByteRounder(to).Fill(count, output, [=](auto at) HWY_ATTR {
    return hn::Div(at.Load(input), Splat(to.scale));
  });
}

void QuantizePlanes(const ByteScale to, int64_t count, const float* input,
                    int64_t plane, uint8_t* output) {
  const ByteRounder rounder(to);
  int64_t done = 0;
  for (; done + kByteLanes <= count; done += kByteLanes) {
    const auto channel = [&](int index) HWY_ATTR {
      return rounder.RoundFrom(index * plane + done, [&](auto at) HWY_ATTR {
        return hn::Div(at.Load(input), Splat(to.scale));
      });
    };
    hn::StoreInterleaved3(channel(0), channel(1), channel(2), ByteTag(),
                          output + kColours * done);
  }
  for (int64_t colour = 0; colour < kColours; ++colour) {
    uint8_t rest[kByteLanes];
    QuantizeEvenly(to, count - done, input + colour * plane + done, rest);
    for (int64_t i = done; i < count; ++i)
      output[i * kColours + colour] = rest[i - done];
  }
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
    ForEachVector(columns,
                  [=](auto at) HWY_ATTR { at.Store(at.Load(sums), line); });
  }
}

void AddVectors(const QuantizedSum sum, int64_t count, const uint8_t* a,
                const uint8_t* b, uint8_t* c) {
  if (sum.a.type.lowest == 0) return AddBytes(sum, count, a, b, c);
  AddBytes(sum, count, reinterpret_cast<const int8_t*>(a),
           reinterpret_cast<const int8_t*>(b), c);
}

void ScaleVectors(const QuantizedAffine& affine, int64_t rows, int64_t columns,
                  const uint8_t* x, uint8_t* y) {
  if (affine.x.type.lowest == 0) return ScaleBytes(affine, rows, columns, x, y);
  ScaleBytes(affine, rows, columns, reinterpret_cast<const int8_t*>(x), y);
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
      const FloatVector sum =
          hn::ConvertTo(FloatTag(), at.Load(sums + row * kSumColumns));
      at.Store(RoundToBits<uint8_t>(hn::Mul(sum, factor),
                                    Splat(output.zero_point), type),
               reinterpret_cast<uint8_t*>(output.data) + row * output.stride);
    }
  });
}

// Calls `store(at, row, value)` with all of the epilogue that needs no pass,
// times a positive `unit`. That is 1 if there is a residual.
template <typename Store>
HWY_INLINE void ScaleSums(const int32_t* sums, int64_t rows, int64_t columns,
                          const IntegerOutput& output, float unit,
                          Store store) {
  const Epilogue<float> epilogue = *output.epilogue;
  const bool clamps = epilogue.activation.kind == Activation::Kind::kClamp;
  const FloatVector min = Splat(epilogue.activation.min * unit),
                    max = Splat(epilogue.activation.max * unit);
  ForEachVector(columns, [&](auto at) HWY_ATTR {
    const FloatVector scale =
        hn::Mul(at.Load(output.column_scales), Splat(unit));
    const FloatVector bias = epilogue.bias != nullptr
                                 ? hn::Mul(at.Load(epilogue.bias), Splat(unit))
                                 : Splat(0);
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
  ScaleSums(sums, rows, columns, output, 1,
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
  const float inverse = 1 / output.scale;
  const auto store = [=](auto at, int64_t row, FloatVector quotient) HWY_ATTR {
    at.Store(RoundToBits<uint8_t>(quotient, Splat(output.zero_point), type),
             reinterpret_cast<uint8_t*>(output.data) + row * output.stride);
  };
  if (output.is_affine())
    return ScaleSums(sums, rows, columns, output, inverse, store);
  auto* const values = reinterpret_cast<float*>(sums);
  ScaleToFloats(sums, rows, columns, output, values, kSumColumns);
  for (int64_t row = 0; row < rows; ++row)
    ForEachVector(columns, [&](auto at) HWY_ATTR {
      store(at, row,
            hn::Mul(at.Load(values + row * kSumColumns), Splat(inverse)));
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

void QuantizeColours(const ByteScale& to, int64_t count, const float* input,
                     int64_t plane, uint8_t* output) {
  TENON_DISPATCH(QuantizePlanes)(to, count, input, plane, output);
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

void ScaleRows(const QuantizedAffine& affine, int64_t rows, int64_t columns,
               const uint8_t* x, uint8_t* y) {
  TENON_DISPATCH(ScaleVectors)(affine, rows, columns, x, y);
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

// The fast way from 32-bit sums to bytes, for sums that are still in registers.
// It gives the bits of StoreSums, but serves only the usual outputs.

#if defined(TENON_OPS_CPU_QUANTIZED_REQUANTIZER_INL_H_) == \
    defined(HWY_TARGET_TOGGLE)
#ifdef TENON_OPS_CPU_QUANTIZED_REQUANTIZER_INL_H_
#undef TENON_OPS_CPU_QUANTIZED_REQUANTIZER_INL_H_
#else
#define TENON_OPS_CPU_QUANTIZED_REQUANTIZER_INL_H_
#endif

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "hwy/highway.h"
#include "ops/cpu/quantized/byte_vectors-inl.h"
#include "ops/cpu/quantized/scaling.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

// byte = clamp(round(sum * factor + shift) + zero_point), in unsigned bytes,
// which are then flipped for an int8 output.
struct Requantizer {
  // Returns false if the first `columns` of the output need StoreSums.
  HWY_NOINLINE bool Prepare(const IntegerOutput& output, int64_t columns) {
    if (!output.is_affine()) return false;
    const float inverse = 1 / output.scale;
    const float* const bias = output.epilogue ? output.epilogue->bias : nullptr;
    // Within these bounds no result outgrows 32 bits, and none is NaN.
    auto is_small = hn::FirstN(FloatTag(), kSumLanes);
    std::fill_n(factors, kSumColumns, 0);
    std::fill_n(shifts, kSumColumns, 0);
    ForEachVector(columns, [&](auto at) HWY_ATTR {
      const FloatVector scale = at.Load(output.column_scales);
      const FloatVector factor =
          output.epilogue ? hn::Mul(scale, Splat(inverse))
                          : hn::Div(hn::Mul(Splat(*output.row_scales), scale),
                                    Splat(output.scale));
      const FloatVector shift =
          bias != nullptr ? hn::Mul(at.Load(bias), Splat(inverse)) : Splat(0);
      is_small =
          hn::And(is_small, hn::And(hn::Le(hn::Abs(factor), Splat(0.75F)),
                                    hn::Le(hn::Abs(shift), Splat(0x1p28F))));
      hn::StoreU(factor, FloatTag(), factors + at.index);
      hn::StoreU(shift, FloatTag(), shifts + at.index);
    });
    const uint8_t sign = output.type == ElementType::kInt8 ? 128 : 0;
    const float zero = output.zero_point + sign;
    float low = 0, high = 255;
    if (output.epilogue &&
        output.epilogue->activation.kind == Activation::Kind::kClamp) {
      const Activation& clamp = output.epilogue->activation;
      // A bound that is NaN clamps nothing.
      low = std::fmin(
          std::fmax(std::nearbyint(clamp.min * inverse) + zero, 0.0F), 255.0F);
      high = std::fmax(
          std::fmin(std::nearbyint(clamp.max * inverse) + zero, 255.0F), 0.0F);
    }
    zero_point = hn::Set(PairTag(), static_cast<int16_t>(zero));
    lowest = hn::Set(ByteTag(), static_cast<uint8_t>(low));
    highest = hn::Set(ByteTag(), static_cast<uint8_t>(high));
    flip = hn::Set(ByteTag(), sign);
    return hn::AllTrue(FloatTag(), is_small);
  }

  // Of the sums from `column` on, in block order.
  template <int kVectors>
  HWY_INLINE ByteVector InBlocks(const SumVector (&sums)[kVectors],
                                 int64_t column) const {
    SumVector rounded[4];
#pragma unroll
    for (int v = 0; v < 4; ++v) {
      const int64_t j = column + v * kSumLanes;
      rounded[v] = v >= kVectors
                       ? rounded[v % 2 % kVectors]
                       : RoundInRange(hn::MulAdd(
                             hn::ConvertTo(FloatTag(), sums[v % kVectors]),
                             hn::LoadU(FloatTag(), factors + j),
                             hn::LoadU(FloatTag(), shifts + j)));
    }
    const ByteVector bytes = NarrowInBlocks(rounded, zero_point);
    return hn::Xor(hn::Min(hn::Max(bytes, lowest), highest), flip);
  }

  // As StoreSums, from the output's row `first` on.
  HWY_NOINLINE void StoreRows(const int32_t* sums, int64_t rows,
                              int64_t columns, const IntegerOutput& output,
                              int64_t first) const {
    auto* const target =
        reinterpret_cast<uint8_t*>(output.data) + first * output.stride;
    for (int64_t j = 0; j < columns; j += kByteLanes) {
      const int64_t count = std::min(kByteLanes, columns - j);
      count > 2 * kSumLanes
          ? StoreColumns<4>(sums, rows, j, count, target, output.stride)
          : StoreColumns<2>(sums, rows, j, count, target, output.stride);
    }
  }

  template <int kVectors>
  HWY_INLINE void StoreColumns(const int32_t* sums, int64_t rows,
                               int64_t column, int64_t count,
                               uint8_t* __restrict target,
                               int64_t stride) const {
    for (int64_t row = 0; row < rows; ++row, sums += kSumColumns) {
      SumVector line[kVectors];
      for (int v = 0; v < kVectors; ++v)
        line[v] = hn::LoadU(SumTag(), sums + column + v * kSumLanes);
      StoreBytes<kVectors * kSumLanes>(InVectorOrder(InBlocks(line, column)),
                                       target + row * stride + column, count);
    }
  }

  PairVector zero_point;
  ByteVector lowest;
  ByteVector highest;
  ByteVector flip;
  float factors[kSumColumns];
  float shifts[kSumColumns];
};

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TENON_OPS_CPU_QUANTIZED_REQUANTIZER_INL_H_

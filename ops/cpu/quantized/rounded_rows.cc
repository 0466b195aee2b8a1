#include "ops/cpu/quantized/rounded_rows.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "ops/cpu/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/cpu/quantized/rounded_rows.cc"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"
#include "ops/cpu/elementwise/vector_loop-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

using IntTag = hn::RebindToSigned<FloatTag>;
using IntVector = hn::Vec<IntTag>;
constexpr int64_t kLanes = hn::MaxLanes(FloatTag());

// Magnitudes are ordered as their bits are, and a NaN is then the greatest.
HWY_INLINE IntVector MagnitudeBits(FloatVector x) {
  return hn::BitCast(IntTag(), hn::Abs(x));
}

HWY_INLINE float LargestMagnitude(const float* block, int64_t length) {
  IntVector largest = hn::Zero(IntTag());
#pragma nounroll
  for (int64_t k = 0; k < length; k += kLanes)
    largest = hn::Max(largest, MagnitudeBits(hn::LoadU(FloatTag(), block + k)));
  return std::bit_cast<float>(hn::ReduceMax(IntTag(), largest));
}

// The integers are `x` times `inverse`, and stand for themselves times `scale`.
template <int kDigits>
HWY_INLINE void RoundRun(const RowFormat& format, const float* x, float scale,
                         float inverse, std::byte* run, int64_t row_bytes) {
  const hn::Rebind<uint8_t, IntTag> bytes;
  IntVector sums[kDigits];
  for (IntVector& sum : sums) sum = hn::Zero(IntTag());
#pragma nounroll
  for (int64_t k = 0; k < format.run_length; k += kLanes) {
    IntVector rest =
        hn::NearestInt(hn::Mul(hn::LoadU(FloatTag(), x + k), Splat(inverse)));
    for (int i = 0; i < kDigits; ++i) {
      const IntVector digit =
          i + 1 == kDigits ? rest : hn::ShiftRight<24>(hn::ShiftLeft<24>(rest));
      rest = hn::ShiftRight<8>(hn::Sub(rest, digit));
      sums[i] = hn::Add(sums[i], digit);
      hn::StoreU(hn::TruncateTo(
                     bytes, hn::BitCast(hn::RebindToUnsigned<IntTag>(), digit)),
                 bytes,
                 reinterpret_cast<uint8_t*>(run) + i * row_bytes +
                     sizeof(RunHeader) + k);
    }
  }
  for (int i = 0; i < kDigits; ++i, scale *= 256) {
    const RunHeader header = {
        scale, hn::ReduceSum(IntTag(), sums[i]) * format.sum_factor};
    std::memcpy(run + i * row_bytes, &header, sizeof header);
  }
}

template <int kDigits>
void RoundDigits(const RowFormat& given, const float* row, std::byte* run) {
  // The highest digit stays within 127, whatever the others carry into it.
  constexpr float kLargest = 127 << 8 * (kDigits - 1);
  const RowFormat format = given;
  const int64_t length = format.block_length, row_bytes = format.row_bytes();
  float padded[kLongestRoundedBlock];
  for (int64_t first = 0; first < format.depth; first += length) {
    const float* block = row + first;
    const int64_t count = std::min(length, format.depth - first);
    if (count < length) {
      std::fill(std::copy_n(block, count, padded), padded + length, 0);
      block = padded;
    }
    const float largest = LargestMagnitude(block, length);
    float scale = largest / kLargest, inverse = kLargest / largest;
    if constexpr (kDigits > 1) {
      // With a power of two, an element that fits the digits stays exact.
      constexpr uint32_t kExponent = 0x7F800000;
      inverse =
          std::bit_cast<float>(std::bit_cast<uint32_t>(inverse) & kExponent);
      scale = 1 / inverse;
    }
    if (!std::isfinite(largest)) {
      // Zeros in their place keep the integers in range.
      std::fill_n(padded, length, 0);
      block = padded;
      scale = NAN;
    }
    if (!std::isfinite(inverse)) inverse = 0;
    for (int64_t k = 0; k < count;
         k += format.run_length, run += format.run_bytes())
      RoundRun<kDigits>(format, block + k, scale, inverse, run, row_bytes);
  }
}

void Round(const RowFormat& format, const float* row, std::byte* rounded) {
  if (format.digits == 1) return RoundDigits<1>(format, row, rounded);
  if (format.digits == 3) return RoundDigits<3>(format, row, rounded);
  RoundDigits<kMostDigits>(format, row, rounded);
}

int CountDigits(const float* row, int64_t depth) {
  constexpr int kTooMany = kMostDigits + 1;
  // Within so many powers of two of 1, no scale leaves float32's range.
  constexpr int kWidestExponent = 60, kBias = 127;
  // So many exponents cannot overflow their sum.
  constexpr int64_t kDeepest = 1 << 22;
  if (depth > kDeepest) return kTooMany;
  const IntTag tag;
  IntVector largest = hn::Zero(tag), sum = largest, count = largest;
  ForEachVector(depth, [&](auto at) HWY_ATTR {
    const IntVector bits = MagnitudeBits(at.Load(row));
    const IntVector exponents = hn::ShiftRight<23>(bits);
    largest = hn::Max(largest, exponents);
    sum = hn::Add(sum, exponents);
    count = hn::Add(count, hn::Min(bits, hn::Set(tag, 1)));
  });
  const int32_t top = hn::ReduceMax(tag, largest);
  if (std::abs(top - kBias) > kWidestExponent) return kTooMany;
  // An element as small as the geometric mean of those that are not zero keeps
  // two digits. Only one block has the largest, so its errors weigh little.
  const int32_t range =
      top - hn::ReduceSum(tag, sum) / hn::ReduceSum(tag, count);
  return 2 + std::max((range + 7) / 8, 1);
}

}  // namespace
}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {

void RoundRow(const RowFormat& format, const float* row, std::byte* rounded) {
  TENON_DISPATCH(Round)(format, row, rounded);
}

int DigitsNeeded(const float* row, int64_t depth) {
  return TENON_DISPATCH(CountDigits)(row, depth);
}

}  // namespace tenon::cpu
#endif  // HWY_ONCE

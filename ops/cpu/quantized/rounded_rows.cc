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

// The bytes are `x` times `inverse`, and stand for themselves times `scale`.
HWY_INLINE void RoundRun(const RowFormat& format, const float* x, float scale,
                         float inverse, std::byte* run) {
  const hn::Rebind<uint8_t, IntTag> bytes;
  IntVector sum = hn::Zero(IntTag());
#pragma nounroll
  for (int64_t k = 0; k < format.run_length; k += kLanes) {
    const IntVector rounded =
        hn::NearestInt(hn::Mul(hn::LoadU(FloatTag(), x + k), Splat(inverse)));
    sum = hn::Add(sum, rounded);
    hn::StoreU(hn::TruncateTo(
                   bytes, hn::BitCast(hn::RebindToUnsigned<IntTag>(), rounded)),
               bytes, reinterpret_cast<uint8_t*>(run) + sizeof(RunHeader) + k);
  }
  const RunHeader header = {scale,
                            hn::ReduceSum(IntTag(), sum) * format.sum_factor};
  std::memcpy(run, &header, sizeof header);
}

void Round(const RowFormat& given, const float* row, std::byte* run) {
  constexpr float kLargestByte = 127;
  // A copy, which the stores of bytes cannot alias.
  const RowFormat format = given;
  const int64_t length = format.block_length;
  float padded[kLongestRoundedBlock];
  for (int64_t first = 0; first < format.depth; first += length) {
    const float* block = row + first;
    const int64_t count = std::min(length, format.depth - first);
    if (count < length) {
      std::fill(std::copy_n(block, count, padded), padded + length, 0);
      block = padded;
    }
    const float largest = LargestMagnitude(block, length);
    float scale = largest / kLargestByte, inverse = kLargestByte / largest;
    if (!std::isfinite(largest)) {
      // Zeros in their place keep the integers in range.
      std::fill_n(padded, length, 0);
      block = padded;
      scale = NAN;
    }
    if (!std::isfinite(inverse)) inverse = 0;
    for (int64_t k = 0; k < count;
         k += format.run_length, run += format.run_bytes())
      RoundRun(format, block + k, scale, inverse, run);
  }
}

}  // namespace
}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {

void RoundRow(const RowFormat& format, const float* row, std::byte* rounded) {
  TENON_DISPATCH(Round)(format, row, rounded);
}

}  // namespace tenon::cpu
#endif  // HWY_ONCE

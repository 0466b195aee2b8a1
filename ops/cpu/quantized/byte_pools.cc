#include "ops/cpu/quantized/byte_pools.h"

#include <algorithm>
#include <cstdint>

#include "ops/cpu/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/cpu/quantized/byte_pools.cc"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"
#include "ops/cpu/quantized/byte_vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

// Calls `body(first, count, load)` for each vector of a row. `load` takes the
// row's start, and gives unsigned bytes.
template <typename Body>
HWY_INLINE void ForEachByteVector(int64_t columns, uint8_t flip, Body body) {
  const ByteTag tag;
  const ByteVector sign = hn::Set(tag, flip);
  int64_t j = 0;
  for (; j + kByteLanes <= columns; j += kByteLanes) {
    body(j, kByteLanes, [&](const uint8_t* row) HWY_ATTR {
      return hn::Xor(hn::LoadU(tag, row + j), sign);
    });
  }
  if (j == columns) return;
  body(j, columns - j, [&](const uint8_t* row) HWY_ATTR {
    return hn::Xor(hn::LoadN(tag, row + j, columns - j), sign);
  });
}

}  // namespace

void MaxOfWindows(const WindowSpan span, int64_t channels, ByteArray input,
                  uint8_t* output) {
  const ByteVector sign = hn::Set(ByteTag(), input.flip());
  for (int64_t i = 0; i < span.count; ++i) {
    const int64_t shift = i * span.step;
    uint8_t* const maxima = output + (span.output + i) * channels;
    const auto pool = [&](int64_t first, int64_t count, auto load) HWY_ATTR {
      ByteVector most = hn::Zero(ByteTag());
#pragma nounroll
      for (const Tap& tap : span.taps)
        most = hn::Max(most, load(input.data + (tap.pixel + shift) * channels));
      StoreBytes(hn::Xor(most, sign), maxima + first, count);
    };
    ForEachByteVector(channels, input.flip(), pool);
  }
}

void AddColumns(ByteArray input, int64_t rows, int64_t columns, int64_t stride,
                int64_t* totals) {
  // The sums of so many bytes fit in 16 bits.
  constexpr int64_t kBlockRows = 256;
  constexpr hn::RebindToUnsigned<PairTag> kPairs;
  for (int64_t row = 0; row < rows; row += kBlockRows) {
    const int64_t height = std::min(kBlockRows, rows - row);
    const auto add = [&](int64_t first, int64_t count, auto load) HWY_ATTR {
      auto even = hn::Zero(kPairs), odd = even;
      for (int64_t i = row; i < row + height; ++i) {
        const auto pairs = hn::BitCast(kPairs, load(input.data + i * stride));
        even = hn::Add(even, hn::And(pairs, hn::Set(kPairs, 255)));
        odd = hn::Add(odd, hn::ShiftRight<8>(pairs));
      }
      uint16_t sums[kByteLanes];
      hn::StoreInterleaved2(even, odd, kPairs, sums);
      for (int64_t j = 0; j < count; ++j)
        totals[first + j] += sums[j] - height * input.flip();
    };
    ForEachByteVector(columns, input.flip(), add);
  }
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {

void MaxPoolBytes(const Window& window, int64_t channels, ByteArray input,
                  uint8_t* output, std::byte* scratch, ThreadPool& pool) {
  ForEachWindowSpan(
      window, channels, scratch, pool, [&](const WindowSpan& span) {
        TENON_DISPATCH(MaxOfWindows)(span, channels, input, output);
      });
}

void AddByteColumns(ByteArray input, int64_t rows, int64_t columns,
                    int64_t stride, int64_t* totals) {
  TENON_DISPATCH(AddColumns)(input, rows, columns, stride, totals);
}

}  // namespace tenon::cpu
#endif

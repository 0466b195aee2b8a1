#include "ops/cpu/quantized/code_groups.h"

#include <algorithm>
#include <cstdint>

#include "ops/cpu/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/cpu/quantized/code_groups.cc"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"
#include "ops/cpu/quantized/code_groups-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

using code_groups::kLanes;
using code_groups::LoadScales;
using code_groups::LoadWords;
using code_groups::LoadZeroCodes;
using code_groups::WordTag;
using code_groups::WordVector;

// One vector of a group's columns, in the block that starts at row `first`.
struct Block {
  FloatVector Scales() const {
    return LoadScales(format.scale_type, data, column);
  }

  FloatVector Zeros() const {
    const std::byte* const zeros = data + format.zeros_offset();
    if (format.zero_points == ZeroPoints::kMiddle)
      return Splat(static_cast<float>(1 << (format.bits - 1)));
    if (format.zero_points == ZeroPoints::kCodes)
      return hn::ConvertTo(FloatTag(), LoadZeroCodes(zeros, column));
    return hn::BitCast(FloatTag(), LoadWords(zeros, column));
  }

  const CodeFormat& format;
  const std::byte* data;
  int64_t column;
  int64_t first;
};

template <typename Visit>
HWY_INLINE void ForEachBlock(const CodeFormat& format, const std::byte* group,
                             int64_t column, Visit visit) {
  const int64_t block_bytes = format.block_bytes();
  for (int64_t first = 0; first < format.depth;
       first += format.block_length, group += block_bytes)
    visit(Block{format, group, column, first});
}

// The address may lie outside any array, which a prefetch allows and a pointer
// does not.
HWY_INLINE void PrefetchAhead(const std::byte* codes) {
  constexpr uintptr_t kLookahead = 4096;
  __builtin_prefetch(reinterpret_cast<const void*>(
      reinterpret_cast<uintptr_t>(codes) + kLookahead));
}

enum class Values : uint8_t { kLessMiddle, kLessZeros, kFromCodebook };

// Turns codes into their values less the zero point, exactly. The GEMV is bound
// by these instructions.
template <int kBits, Values kValues>
struct Coding {
  static constexpr int kPerWord = 32 / kBits;

  // Of the code in place `n` of each word.
  HWY_INLINE FloatVector Decode(WordVector words, int n,
                                FloatVector zeros) const {
    const int shift = n % 4 * 8 + n / 4 * kBits;
    const WordVector low = hn::ShiftRightSame(words, shift);
#if HWY_TARGET == HWY_AVX3
    if constexpr (kBits == 4) {
      // The permutation reads only the low four bits of each lane.
      using Indices = decltype(hn::IndicesFromVec(FloatTag(), low));
      const FloatVector values = hn::TableLookupLanes(table, Indices{low.raw});
      return kValues == Values::kLessMiddle ? values : hn::Sub(values, zeros);
    }
#endif
    if constexpr (kValues == Values::kLessMiddle) {
      // With its top bit flipped, a code is its value in two's complement.
      constexpr auto kTops =
          static_cast<int32_t>(UINT32_MAX / ((1U << kBits) - 1) << (kBits - 1));
      const WordVector high = hn::ShiftLeftSame(
          hn::Xor(words, hn::Set(WordTag(), kTops)), 32 - kBits - shift);
      return hn::ConvertTo(FloatTag(), hn::ShiftRight<32 - kBits>(high));
    }
    const WordVector codes = hn::And(low, hn::Set(WordTag(), (1 << kBits) - 1));
    return hn::Sub(kValues == Values::kFromCodebook
                       ? hn::GatherIndex(FloatTag(), codebook, codes)
                       : hn::ConvertTo(FloatTag(), codes),
                   zeros);
  }

  // Calls `use(k, n, value - zero)` for each row `k` of a block, where `n` is
  // its place in its word.
  template <typename Use>
  HWY_INLINE void ForEachRow(const Block& block, Use use) const {
    const CodeFormat& format = block.format;
    const FloatVector zeros =
        kValues == Values::kLessMiddle ? Splat(0) : block.Zeros();
    const std::byte* row = block.data + format.codes_offset();
    const int64_t end =
        std::min(block.first + format.block_length, format.depth);
    int64_t k = block.first;
    PrefetchAhead(block.data);
    for (; k + kPerWord <= end; k += kPerWord, row += kWordRowBytes) {
      PrefetchAhead(row);
      const WordVector words = LoadWords(row, block.column);
      HWY_UNROLL(16)
      for (int n = 0; n < kPerWord; ++n) use(k + n, n, Decode(words, n, zeros));
    }
#pragma nounroll
    for (int n = 0; k + n < end; ++n)
      use(k + n, 0, Decode(LoadWords(row, block.column), n, zeros));
  }

  // The values of the first codes, which are all of 4 bits in 16 lanes.
  static FloatVector Table(const float* codebook) {
    if (kValues == Values::kFromCodebook)
      return hn::LoadU(FloatTag(), codebook);
    return hn::Iota(FloatTag(), kValues == Values::kLessMiddle ? -8 : 0);
  }

  const float* codebook;
  FloatVector table = Table(codebook);
};

template <typename Call>
void WithCoding(const CodeFormat& format, Call call) {
  using enum Values;
  if (format.codebook != nullptr)
    return call(Coding<4, kFromCodebook>{format.codebook});
  if (format.bits == 2) return call(Coding<2, kLessZeros>{});
  if (format.bits == 8) return call(Coding<8, kLessZeros>{});
  if (format.zero_points == ZeroPoints::kMiddle)
    return call(Coding<4, kLessMiddle>{});
  call(Coding<4, kLessZeros>{});
}

void MultiplyRow(const CodeFormat& format, const float* row,
                 const std::byte* group, float* sums) {
  WithCoding(format, [&](auto coding) HWY_ATTR {
    for (int64_t column = 0; column < kGroupColumns; column += kLanes) {
      FloatVector total = Splat(0);
      ForEachBlock(format, group, column, [&](const Block& block) HWY_ATTR {
        // Four sums hide the latency of each.
        FloatVector parts[4] = {Splat(0), Splat(0), Splat(0), Splat(0)};
        coding.ForEachRow(block, [&](int64_t k, int n, auto value) HWY_ATTR {
          parts[n % 4] = hn::MulAdd(Splat(row[k]), value, parts[n % 4]);
        });
        total = hn::MulAdd(
            hn::Add(hn::Add(parts[0], parts[1]), hn::Add(parts[2], parts[3])),
            block.Scales(), total);
      });
      hn::StoreU(total, FloatTag(), sums + column);
    }
  });
}

// Calls `use(k, weights)` for each row of one vector of columns.
template <typename Use>
HWY_INLINE void DecodeVector(const CodeFormat& format, const std::byte* group,
                             int64_t column, Use use) {
  WithCoding(format, [&](auto coding) HWY_ATTR {
    ForEachBlock(format, group, column, [&](const Block& block) HWY_ATTR {
      const FloatVector scales = block.Scales();
      coding.ForEachRow(block, [=](int64_t k, int /*n*/, auto value) HWY_ATTR {
        use(k, hn::Mul(value, scales));
      });
    });
  });
}

void Decode(const CodeFormat& format, const std::byte* group, int64_t first,
            int64_t columns, float* rows, int64_t stride) {
  for (int64_t j = 0; j < columns; j += kLanes) {
    DecodeVector(format, group, first + j,
                 [=](int64_t k, FloatVector weights) HWY_ATTR {
                   hn::StoreU(weights, FloatTag(), rows + k * stride + j);
                 });
  }
}

void DecodeOne(const CodeFormat& format, const std::byte* group, int64_t column,
               float* values) {
  const int64_t lane = column % kLanes;
  const auto indices = hn::IndicesFromVec(
      FloatTag(), hn::Set(WordTag(), static_cast<int32_t>(lane)));
  DecodeVector(format, group, column - lane,
               [=](int64_t k, FloatVector weights) HWY_ATTR {
                 values[k] =
                     hn::GetLane(hn::TableLookupLanes(weights, indices));
               });
}

}  // namespace
}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {

void RowTimesGroup(const CodeFormat& format, const float* row,
                   const std::byte* group, float* sums) {
  TENON_DISPATCH(MultiplyRow)(format, row, group, sums);
}

void DecodeGroup(const CodeFormat& format, const std::byte* group,
                 int64_t first, int64_t columns, float* rows, int64_t stride) {
  TENON_DISPATCH(Decode)(format, group, first, columns, rows, stride);
}

void DecodeColumn(const CodeFormat& format, const std::byte* group,
                  int64_t column, float* values) {
  TENON_DISPATCH(DecodeOne)(format, group, column, values);
}

}  // namespace tenon::cpu
#endif  // HWY_ONCE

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

template <int kBits, bool kHasCodebook>
struct Coding {
  static constexpr int kPerWord = 32 / kBits;

  // Calls `use(k, n, value - zero)` for each row `k` of a block, where `n` is
  // its place in its word.
  template <typename Use>
  static HWY_INLINE void ForEachRow(const Block& block, Use use) {
    const CodeFormat& format = block.format;
    const FloatVector zero = block.Zeros();
    const auto centred = [&](WordVector word, int n) HWY_ATTR {
      const WordVector code =
          hn::And(hn::ShiftRightSame(word, n % 4 * 8 + n / 4 * kBits),
                  hn::Set(WordTag(), (1 << kBits) - 1));
      if constexpr (kHasCodebook) {
        return hn::Sub(hn::GatherIndex(FloatTag(), format.codebook, code),
                       zero);
      } else {
        return hn::Sub(hn::ConvertTo(FloatTag(), code), zero);
      }
    };
    const std::byte* words = block.data + format.codes_offset();
    const int64_t end =
        std::min(block.first + format.block_length, format.depth);
    int64_t k = block.first;
    for (; k + kPerWord <= end; k += kPerWord, words += kWordRowBytes) {
      const WordVector word = LoadWords(words, block.column);
      HWY_UNROLL(16)
      for (int n = 0; n < kPerWord; ++n) use(k + n, n, centred(word, n));
    }
#pragma nounroll
    for (int n = 0; k + n < end; ++n)
      use(k + n, 0, centred(LoadWords(words, block.column), n));
  }
};

template <typename Call>
void WithCoding(const CodeFormat& format, Call call) {
  if (format.codebook != nullptr) return call(Coding<4, true>());
  if (format.bits == 2) return call(Coding<2, false>());
  if (format.bits == 4) return call(Coding<4, false>());
  call(Coding<8, false>());
}

void MultiplyRow(const CodeFormat& format, const float* row,
                 const std::byte* group, float* sums) {
  WithCoding(format, [&](auto coding) HWY_ATTR {
    for (int64_t column = 0; column < kGroupColumns; column += kLanes) {
      FloatVector total = Splat(0);
      ForEachBlock(format, group, column, [&](const Block& block) HWY_ATTR {
        // Two sums hide the latency of each.
        FloatVector even = Splat(0), odd = even;
        coding.ForEachRow(block, [&](int64_t k, int n, auto value) HWY_ATTR {
          FloatVector& sum = n % 2 == 0 ? even : odd;
          sum = hn::MulAdd(Splat(row[k]), value, sum);
        });
        total = hn::MulAdd(hn::Add(even, odd), block.Scales(), total);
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

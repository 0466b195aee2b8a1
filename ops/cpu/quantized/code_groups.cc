#include "ops/cpu/quantized/code_groups.h"

#include <algorithm>
#include <cstdint>

#include "ops/cpu/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/cpu/quantized/code_groups.cc"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, kGroupColumns>;
using Words = hn::RebindToSigned<Floats>;
constexpr int64_t kLanes = hn::MaxLanes(Floats());

template <int kBits, bool kHasCodebook>
struct Coding {
  static constexpr int kPerWord = 32 / kBits;

  // Calls `use(k, n, value - zero)` for a block's first `length` rows, where
  // `n` is k's place in its word. `block` points at one vector of its scales.
  template <typename Use>
  static HWY_INLINE void ForEachRow(const int32_t* block, int64_t length,
                                    const float* codebook, Use use) {
    const auto zero =
        hn::BitCast(Floats(), hn::Load(Words(), block + kGroupColumns));
    const auto centred = [&](auto word) HWY_ATTR {
      const auto code = hn::And(word, hn::Set(Words(), (1 << kBits) - 1));
      if constexpr (kHasCodebook) {
        return hn::Sub(hn::GatherIndex(Floats(), codebook, code), zero);
      } else {
        return hn::Sub(hn::ConvertTo(Floats(), code), zero);
      }
    };
    const int32_t* words = block + 2 * kGroupColumns;
    int64_t k = 0;
    for (; k + kPerWord <= length; k += kPerWord, words += kGroupColumns) {
      auto word = hn::Load(Words(), words);
      HWY_UNROLL(16)
      for (int n = 0; n < kPerWord; ++n, word = hn::ShiftRight<kBits>(word))
        use(k + n, n, centred(word));
    }
    if (k == length) return;
    for (auto word = hn::Load(Words(), words); k < length;
         ++k, word = hn::ShiftRight<kBits>(word))
      use(k, 0, centred(word));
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
  const int64_t block_words = format.block_words();
  WithCoding(format, [&](auto coding) HWY_ATTR {
    for (int64_t column = 0; column < kGroupColumns; column += kLanes) {
      const int32_t* block = reinterpret_cast<const int32_t*>(group) + column;
      auto total = hn::Zero(Floats());
      for (int64_t first = 0; first < format.depth;
           first += format.block_length, block += block_words) {
        // Two sums hide the latency of each.
        auto even = hn::Zero(Floats()), odd = even;
        coding.ForEachRow(
            block, std::min(format.block_length, format.depth - first),
            format.codebook, [&](int64_t k, int n, auto value) HWY_ATTR {
              auto& sum = n % 2 == 0 ? even : odd;
              sum = hn::MulAdd(hn::Set(Floats(), row[first + k]), value, sum);
            });
        total =
            hn::MulAdd(hn::Add(even, odd),
                       hn::BitCast(Floats(), hn::Load(Words(), block)), total);
      }
      hn::StoreU(total, Floats(), sums + column);
    }
  });
}

void Decode(const CodeFormat& format, const std::byte* group, int64_t columns,
            float* rows, int64_t stride) {
  const int64_t block_words = format.block_words();
  WithCoding(format, [&](auto coding) HWY_ATTR {
    for (int64_t column = 0; column < columns; column += kLanes) {
      const int32_t* block = reinterpret_cast<const int32_t*>(group) + column;
      for (int64_t first = 0; first < format.depth;
           first += format.block_length, block += block_words) {
        const auto scale = hn::BitCast(Floats(), hn::Load(Words(), block));
        float* const target = rows + first * stride + column;
        coding.ForEachRow(
            block, std::min(format.block_length, format.depth - first),
            format.codebook, [&](int64_t k, int /*n*/, auto value) HWY_ATTR {
              hn::StoreU(hn::Mul(value, scale), Floats(), target + k * stride);
            });
      }
    }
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
                 int64_t columns, float* rows, int64_t stride) {
  TENON_DISPATCH(Decode)(format, group, columns, rows, stride);
}

}  // namespace tenon::cpu
#endif  // HWY_ONCE

// The dots of code_tile-inl.h for x86 and WebAssembly.

#if defined(TENON_OPS_CPU_QUANTIZED_CODE_DOTS_INL_H_) == \
    defined(HWY_TARGET_TOGGLE)
#ifdef TENON_OPS_CPU_QUANTIZED_CODE_DOTS_INL_H_
#undef TENON_OPS_CPU_QUANTIZED_CODE_DOTS_INL_H_
#else
#define TENON_OPS_CPU_QUANTIZED_CODE_DOTS_INL_H_
#endif

#include <cstddef>
#include <cstdint>

#include "hwy/highway.h"
#include "ops/cpu/quantized/code_groups-inl.h"
#include "ops/cpu/quantized/code_tile-inl.h"
#include "ops/cpu/quantized/vnni-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE::code_groups {

using CodeTag = hn::Repartition<uint8_t, WordTag>;
using ByteTag = hn::Repartition<int8_t, WordTag>;
using PairTag = hn::Repartition<int16_t, WordTag>;

// Broadcasts four bytes of each row at a time. Dot::AddQuad gives each lane the
// dot product of its four unsigned codes and those signed bytes.
template <typename Dot>
struct QuadDot : InPlaceSums {
  using ForOneRow = Dot;

  static constexpr int WordRows(int /*bits*/) { return 1; }

  template <int kBits, int kRows>
  static HWY_INLINE void Add(const Tile& tile, const std::byte* words,
                             int64_t at, WordVector* sums) {
#pragma unroll
    for (int shift = 0; shift < 8; shift += kBits, at += 4) {
      WordVector codes[kVectors];
#pragma unroll
      for (int v = 0; v < kVectors; ++v) {
        codes[v] = LoadWords(words + tile.GroupOffset(v), tile.ColumnOf(v));
        if constexpr (kBits == 4) {
          codes[v] = hn::And(hn::ShiftRightSame(codes[v], shift),
                             hn::Set(WordTag(), 0x0F0F0F0F));
        }
      }
#pragma unroll
      for (int i = 0; i < kRows * kVectors; ++i) {
        const auto bytes = Read<int32_t>(tile.rows[i / kVectors] + at);
        Dot::AddQuad(codes[i % kVectors], hn::Set(WordTag(), bytes), sums[i]);
      }
    }
  }
};

// For codes of any size, with whatever the target has.
struct WideDot : QuadDot<WideDot> {
  static HWY_INLINE void AddQuad(WordVector codes, WordVector bytes,
                                 WordVector& sum) {
    sum = hn::SumOfMulQuadAccumulate(WordTag(), hn::BitCast(CodeTag(), codes),
                                     hn::BitCast(ByteTag(), bytes), sum);
  }
};

// For 4-bit codes. A run of 32 puts 16 products in each half of a lane, and
// 16 * 15 * 128 fits in 16 bits.
struct PairDot : QuadDot<PairDot> {
  static constexpr int64_t kLongestRun = 32;

  static HWY_INLINE WordVector Begin(const WordVector* /*starts*/, int /*i*/) {
    return hn::Zero(WordTag());
  }
  static HWY_INLINE void AddQuad(WordVector codes, WordVector bytes,
                                 WordVector& sum) {
    const auto products =
        hn::SatWidenMulPairwiseAdd(PairTag(), hn::BitCast(CodeTag(), codes),
                                   hn::BitCast(ByteTag(), bytes));
    sum =
        hn::BitCast(WordTag(), hn::Add(hn::BitCast(PairTag(), sum), products));
#if HWY_ARCH_X86
    // Otherwise the additions are regrouped, and the sums spill.
    asm("" : "+v"(sum.raw));
#endif
  }
  static HWY_INLINE WordVector End(const WordVector* sums,
                                   const WordVector* starts, int i) {
    return hn::Add(starts[i], hn::WidenMulPairwiseAdd(
                                  WordTag(), hn::BitCast(PairTag(), sums[i]),
                                  hn::Set(PairTag(), 1)));
  }
};

#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2
struct VnniDot : QuadDot<VnniDot> {
  static HWY_INLINE void AddQuad(WordVector codes, WordVector bytes,
                                 WordVector& sum) {
    AddQuadProducts(codes, bytes, sum);
  }
};
#endif

}  // namespace tenon::cpu::HWY_NAMESPACE::code_groups
HWY_AFTER_NAMESPACE();

#endif  // TENON_OPS_CPU_QUANTIZED_CODE_DOTS_INL_H_

// The dots of code_tile-inl.h for Arm. Each takes 16 bytes of a row at a time,
// which are four *quads*.

#if defined(TENON_OPS_CPU_QUANTIZED_CODE_DOTS_NEON_INL_H_) == \
    defined(HWY_TARGET_TOGGLE)
#ifdef TENON_OPS_CPU_QUANTIZED_CODE_DOTS_NEON_INL_H_
#undef TENON_OPS_CPU_QUANTIZED_CODE_DOTS_NEON_INL_H_
#else
#define TENON_OPS_CPU_QUANTIZED_CODE_DOTS_NEON_INL_H_
#endif

#include <arm_neon.h>

#include <cstddef>
#include <cstdint>

#include "hwy/highway.h"
#include "ops/cpu/quantized/code_gemm.h"
#include "ops/cpu/quantized/code_tile-inl.h"
#include "ops/cpu/quantized/neon_dot.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE::code_groups {

struct NeonDot : InPlaceSums {
  static constexpr int WordRows(int bits) { return bits / 2; }

  static HWY_INLINE int8x16_t LoadBytes(const std::byte* address) {
    return vld1q_s8(reinterpret_cast<const int8_t*>(address));
  }

  // The words that hold a quad of vector `v`.
  template <int kBits>
  static HWY_INLINE int8x16_t LoadQuad(const std::byte* words, int v,
                                       int quad) {
    return LoadBytes(words + quad * kBits / 8 * kWordRowBytes +
                     v * sizeof(int8x16_t));
  }

  // The quad's codes in those words, less CodeShift.
  template <int kBits>
  static HWY_INLINE int8x16_t Codes(int8x16_t words, int quad) {
    static_assert(CodeShift(8) == 128 && CodeShift(4) == 0);
    const uint8x16_t bytes = vreinterpretq_u8_s8(words);
    return vreinterpretq_s8_u8(kBits == 8      ? bytes ^ 128
                               : quad % 2 == 0 ? bytes & 15
                                               : bytes >> 4);
  }
};

// Without SDOT, products are widened to 16 bits and then added in pairs.
struct WideningDot : NeonDot {
  using ForOneRow = WideningDot;

  template <int kBits, int kRows>
  static HWY_INLINE void Add(const Tile& tile, const std::byte* words,
                             int64_t at, WordVector* sums) {
#pragma unroll
    for (int v = 0; v < kVectors; ++v) {
      int8x16_t codes[4];
#pragma unroll
      for (int quad = 0; quad < 4; ++quad)
        codes[quad] = Codes<kBits>(LoadQuad<kBits>(words, v, quad), quad);
#pragma unroll
      for (int row = 0; row < kRows; ++row) {
        int32x4_t& sum = sums[row * kVectors + v].raw;
        sum = AddRow<kBits>(sum, codes, tile.rows[row] + at);
        if constexpr (kRows > 1) KeepInOrder(sum);
      }
    }
  }

 private:
  template <int kBits>
  static HWY_INLINE int32x4_t AddRow(int32x4_t sum, const int8x16_t* codes,
                                     const std::byte* row) {
    const auto bytes = [&](int quad) HWY_ATTR {
      return vreinterpretq_s8_s32(vdupq_n_s32(Read<int32_t>(row + 4 * quad)));
    };
    // The first two columns, and the last two.
    if constexpr (kBits == 4) {
      // Eight products of at most 15 * 128 fit in 16 bits.
      int16x8_t low = {}, high = {};
#pragma unroll
      for (int quad = 0; quad < 4; ++quad) {
        low = vmlal_s8(low, vget_low_s8(codes[quad]), vget_low_s8(bytes(quad)));
        high = vmlal_high_s8(high, codes[quad], bytes(quad));
      }
      return vpadalq_s16(sum, vpaddq_s16(low, high));
    }
    int32x4_t low = {}, high = {};
#pragma unroll
    for (int quad = 0; quad < 4; ++quad) {
      low = vpadalq_s16(
          low, vmull_s8(vget_low_s8(codes[quad]), vget_low_s8(bytes(quad))));
      high = vpadalq_s16(high, vmull_high_s8(codes[quad], bytes(quad)));
    }
    return vaddq_s32(sum, vpaddq_s32(low, high));
  }
};

// SDOT takes a quad from a lane of the row.
struct LaneDot : NeonDot {
  using ForOneRow = LaneDot;

  template <int kBits, int kRows>
  static HWY_INLINE void Add(const Tile& tile, const std::byte* words,
                             int64_t at, WordVector* sums) {
    int8x16_t rows[kRows];
#pragma unroll
    for (int row = 0; row < kRows; ++row)
      rows[row] = LoadBytes(tile.rows[row] + at);
#pragma unroll
    for (int quad = 0; quad < 4; ++quad) {
#pragma unroll
      for (int v = 0; v < kVectors; ++v) {
        const int8x16_t codes =
            Codes<kBits>(LoadQuad<kBits>(words, v, quad), quad);
#pragma unroll
        for (int row = 0; row < kRows; ++row)
          AddLaneDots(sums[row * kVectors + v].raw, codes, rows[row], quad);
      }
    }
  }
};

// SMMLA multiplies two columns by two rows, over two quads: the even ones, and
// then the odd. So where two rows have their sums of a vector, the first holds
// its first two columns and the second its last two, with the rows interleaved.
struct MatrixDot : NeonDot {
  using ForOneRow = LaneDot;

  static HWY_INLINE WordVector Begin(const WordVector* starts, int i) {
    const int32x4_t upper = starts[i & ~kVectors].raw,
                    lower = starts[i | kVectors].raw;
    return WordVector((i & kVectors) == 0 ? vzip1q_s32(upper, lower)
                                          : vzip2q_s32(upper, lower));
  }

  static HWY_INLINE WordVector End(const WordVector* sums,
                                   const WordVector* /*starts*/, int i) {
    const int32x4_t left = sums[i & ~kVectors].raw,
                    right = sums[i | kVectors].raw;
    return WordVector((i & kVectors) == 0 ? vuzp1q_s32(left, right)
                                          : vuzp2q_s32(left, right));
  }

  template <int kBits, int kRows>
  static HWY_INLINE void Add(const Tile& tile, const std::byte* words,
                             int64_t at, WordVector* sums) {
    static_assert(kRows % 2 == 0);
    int8x16_t pairs[kRows];
#pragma unroll
    for (int row = 0; row < kRows; ++row) {
      const int32x4_t upper =
          vreinterpretq_s32_s8(LoadBytes(tile.rows[row & ~1] + at));
      const int32x4_t lower =
          vreinterpretq_s32_s8(LoadBytes(tile.rows[row | 1] + at));
      pairs[row] = vreinterpretq_s8_s32(
          row % 2 == 0 ? vuzp1q_s32(upper, lower) : vuzp2q_s32(upper, lower));
    }
#pragma unroll
    for (int i = 0; i < 4 * kVectors; ++i) {
      const int v = i / 4, odd = i / 2 % 2, half = i % 2;
      const int8x16_t codes = Codes<kBits>(
          InterleaveWords(LoadQuad<kBits>(words, v, odd),
                          LoadQuad<kBits>(words, v, odd + 2), half),
          odd);
#pragma unroll
      for (int row = 0; row < kRows; row += 2)
        AddMatrixProduct(sums[(row + half) * kVectors + v].raw, codes,
                         pairs[row + odd]);
    }
  }
};

}  // namespace tenon::cpu::HWY_NAMESPACE::code_groups
HWY_AFTER_NAMESPACE();

#endif  // TENON_OPS_CPU_QUANTIZED_CODE_DOTS_NEON_INL_H_

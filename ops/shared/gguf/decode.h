// Decodes the blocks of GGUF's quantised formats, on the CPU or on a GPU. Each
// decoder gives element i of a block as a formula over the block's fields,
// which it finds by their byte offsets. Every product that is then added is
// exact, so a fused multiply-add changes nothing.

#ifndef TENON_OPS_SHARED_GGUF_DECODE_H_
#define TENON_OPS_SHARED_GGUF_DECODE_H_

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <iterator>

#include "ops/shared/gguf/codebooks.h"
#include "ops/shared/gguf/format.h"
#include "ops/shared/narrow_float.h"

namespace tenon::gguf {

template <typename T>
TENON_GGUF_DEVICE T Read(const uint8_t* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

TENON_GGUF_DEVICE inline float FromHalf(uint16_t code) {
  return static_cast<float>(
      FloatFormat::Of(ElementType::kFloat16).Decode(code));
}

TENON_GGUF_DEVICE inline float Half(const uint8_t* bytes) {
  return FromHalf(Read<uint16_t>(bytes));
}

// The i-th code of kBits bits. Codes fill the low bits of kRun bytes, then
// their next bits, and so on, before they move on to the next kRun bytes.
template <int kBits, int kRun = 1>
TENON_GGUF_DEVICE inline int Code(const uint8_t* bytes, int i) {
  constexpr int kInByte = 8 / kBits;
  const int plane = i / kRun;
  return bytes[plane / kInByte * kRun + i % kRun] >> (plane % kInByte * kBits) &
         ((1 << kBits) - 1);
}

// An output that wants only element `index` of a block.
struct OneElement {
  TENON_GGUF_DEVICE OneElement operator+(int skipped) const {
    return {index - skipped, value};
  }

  int index;
  float* value;
};

template <int kCount, typename Element>
TENON_GGUF_DEVICE void Fill(float* y, Element element) {
  for (int i = 0; i < kCount; ++i) y[i] = element(i);
}

template <int kCount, typename Element>
TENON_GGUF_DEVICE void Fill(OneElement y, Element element) {
  if (y.index >= 0 && y.index < kCount) *y.value = element(y.index);
}

// Formats with one scale, and in the affine ones an offset after it.

TENON_GGUF_DEVICE inline int FiveBits(const uint8_t* x, int i) {
  return Code<1>(x, i) << 4 | Code<4, 16>(x + 4, i);
}

TENON_GGUF_DEVICE void Q1Symmetric(const uint8_t* x, auto y) {
  Fill<128>(
      y, [x, d = Half(x)](int i) { return Code<1>(x + 2, i) != 0 ? d : -d; });
}

TENON_GGUF_DEVICE void Q2Symmetric(const uint8_t* x, auto y) {
  Fill<64>(y, [x, d = Half(x)](int i) { return d * (Code<2>(x + 2, i) - 1); });
}

TENON_GGUF_DEVICE void Q4Symmetric(const uint8_t* x, auto y) {
  Fill<32>(y,
           [x, d = Half(x)](int i) { return d * (Code<4, 16>(x + 2, i) - 8); });
}

TENON_GGUF_DEVICE void Q4Affine(const uint8_t* x, auto y) {
  const float d = Half(x), offset = Half(x + 2);
  Fill<32>(y, [=](int i) { return d * Code<4, 16>(x + 4, i) + offset; });
}

TENON_GGUF_DEVICE void Q5Symmetric(const uint8_t* x, auto y) {
  Fill<32>(y,
           [x, d = Half(x)](int i) { return d * (FiveBits(x + 2, i) - 16); });
}

TENON_GGUF_DEVICE void Q5Affine(const uint8_t* x, auto y) {
  const float d = Half(x), offset = Half(x + 2);
  Fill<32>(y, [=](int i) { return d * FiveBits(x + 4, i) + offset; });
}

// Q8_1 has the sum of its codes after the scale, which decoding does not need.
template <int kFirstCode>
TENON_GGUF_DEVICE void Q8(const uint8_t* x, auto y) {
  Fill<32>(y, [x, d = Half(x)](int i) {
    return d * Read<int8_t>(x + kFirstCode + i);
  });
}

// Each byte is a fraction of 256, whose digits in base 3 are codes.
TENON_GGUF_DEVICE void Tq1(const uint8_t* x, auto y) {
  constexpr int kPowers[] = {1, 3, 9, 27, 81};
  const float d = Half(x + 52);
  const auto digit = [&](int first, int run, int i) {
    return d * (((x[first + i % run] * kPowers[i / run] & 255) * 3 >> 8) - 1);
  };
  Fill<160>(y, [&](int i) { return digit(0, 32, i); });
  Fill<80>(y + 160, [&](int i) { return digit(32, 16, i); });
  Fill<16>(y + 240, [&](int i) { return digit(48, 4, i); });
}

TENON_GGUF_DEVICE void Tq2(const uint8_t* x, auto y) {
  Fill<256>(
      y, [x, d = Half(x + 64)](int i) { return d * (Code<2, 32>(x, i) - 1); });
}

// The K formats, in which each 16 or 32 elements have a small scale of their
// own.

TENON_GGUF_DEVICE void Q2K(const uint8_t* x, auto y) {
  const float d = Half(x + 80), floor = Half(x + 82);
  Fill<256>(y, [=](int i) {
    const int scales = x[i / 16];
    return d * (scales & 15) * Code<2, 32>(x + 16, i) - floor * (scales >> 4);
  });
}

TENON_GGUF_DEVICE void Q3K(const uint8_t* x, auto y) {
  Fill<256>(y, [x, d = Half(x + 108)](int i) {
    const int scale =
        Code<2, 4>(x + 104, i / 16) << 4 | Code<4, 8>(x + 96, i / 16);
    const int code = Code<1, 32>(x, i) << 2 | Code<2, 32>(x + 32, i);
    return d * (scale - 32) * (code - 4);
  });
}

// Twelve bytes hold eight scales and eight floors of 6 bits. The last four of
// each take their top bits from the bytes of the first four.
TENON_GGUF_DEVICE inline int SixBits(const uint8_t* x, int part, int is_floor) {
  const int first = x[4 * is_floor + part % 4];
  return part < 4 ? first & 63
                  : first >> 6 << 4 | Code<4>(x + 4 + part, is_floor);
}

template <typename CodeAt>
TENON_GGUF_DEVICE void AffineK(const uint8_t* x, auto y, CodeAt code) {
  const float d = Half(x), floor = Half(x + 2);
  Fill<256>(y, [&](int i) {
    return d * SixBits(x + 4, i / 32, 0) * code(i) -
           floor * SixBits(x + 4, i / 32, 1);
  });
}

TENON_GGUF_DEVICE void Q4K(const uint8_t* x, auto y) {
  AffineK(x, y, [x](int i) { return Code<4, 32>(x + 16, i); });
}

TENON_GGUF_DEVICE void Q5K(const uint8_t* x, auto y) {
  AffineK(x, y, [x](int i) {
    return Code<1, 32>(x + 16, i) << 4 | Code<4, 32>(x + 48, i);
  });
}

TENON_GGUF_DEVICE void Q6K(const uint8_t* x, auto y) {
  Fill<256>(y, [x, d = Half(x + 208)](int i) {
    const int code = Code<2, 32>(x + 128, i) << 4 | Code<4, 64>(x, i);
    return d * Read<int8_t>(x + 192 + i / 16) * (code - 32);
  });
}

TENON_GGUF_DEVICE void Q8K(const uint8_t* x, auto y) {
  Fill<256>(y, [x, d = Read<float>(x)](int i) {
    return d * Read<int8_t>(x + 4 + i);
  });
}

// The IQ formats, in which a code picks 4 or 8 elements from a codebook.

// Seven bits are the signs of eight elements, of which an even number is
// negative.
TENON_GGUF_DEVICE inline float EvenSign(uint32_t bits, int i) {
  const uint32_t seven = bits & 127;
  const uint32_t negative = i % 8 < 7 ? seven >> (i % 8) : std::popcount(seven);
  return (negative & 1) != 0 ? -1 : 1;
}

TENON_GGUF_DEVICE inline float Sign(const uint8_t* bits, int i) {
  return Code<1>(bits, i) != 0 ? -1 : 1;
}

// In the XXS formats, a word has the signs of 32 elements and then their scale.
TENON_GGUF_DEVICE inline float ScaleAndSign(const uint8_t* word, int i, float d,
                                            int magnitude) {
  const auto bits = Read<uint32_t>(word);
  return d * (2 * (bits >> 28) + 1) * magnitude *
         EvenSign(bits >> (i % 32 / 8 * 7), i);
}

TENON_GGUF_DEVICE void Iq2Xxs(const uint8_t* x, auto y) {
  Fill<256>(y, [x, d = Half(x) / 8](int i) {
    const uint8_t* part = x + 2 + i / 32 * 8;
    return ScaleAndSign(part + 4, i, d,
                        kIq2XxsCodebook[part[i % 32 / 8]][i % 8]);
  });
}

TENON_GGUF_DEVICE void Iq2Xs(const uint8_t* x, auto y) {
  Fill<256>(y, [x, d = Half(x) / 8](int i) {
    const auto word = Read<uint16_t>(x + 2 + i / 8 * 2);
    const int scale = Code<4>(x + 66, i / 16);
    return d * (2 * scale + 1) * kIq2XsCodebook[word & 511][i % 8] *
           EvenSign(word >> 9, i);
  });
}

TENON_GGUF_DEVICE void Iq2S(const uint8_t* x, auto y) {
  Fill<256>(y, [x, d = Half(x) / 8](int i) {
    const int code = Code<2>(x + 66, i / 8) << 8 | x[2 + i / 8];
    const int scale = Code<4>(x + 74, i / 16);
    return d * (2 * scale + 1) * kIq2SCodebook[code][i % 8] * Sign(x + 34, i);
  });
}

TENON_GGUF_DEVICE void Iq3Xxs(const uint8_t* x, auto y) {
  Fill<256>(y, [x, d = Half(x) / 4](int i) {
    return ScaleAndSign(x + 66 + i / 32 * 4, i, d,
                        kIq3XxsCodebook[x[2 + i / 4]][i % 4]);
  });
}

TENON_GGUF_DEVICE void Iq3S(const uint8_t* x, auto y) {
  Fill<256>(y, [x, d = Half(x)](int i) {
    const int code = Code<1>(x + 66, i / 4) << 8 | x[2 + i / 4];
    const int scale = Code<4>(x + 106, i / 32);
    return d * (2 * scale + 1) * kIq3SCodebook[code][i % 4] * Sign(x + 74, i);
  });
}

// Both IQ1 formats shift their elements by an eighth, one way or the other.
TENON_GGUF_DEVICE inline float Iq1(int code, int i, bool down) {
  return kIq1SCodebook[code][i % 8] + (down ? -0.125F : 0.125F);
}

TENON_GGUF_DEVICE void Iq1S(const uint8_t* x, auto y) {
  Fill<256>(y, [x, d = Half(x)](int i) {
    const int word = Read<uint16_t>(x + 34 + i / 32 * 2);
    const int code = (word >> (i % 32 / 8 * 3) & 7) << 8 | x[2 + i / 8];
    return d * (2 * (word >> 12 & 7) + 1) * Iq1(code, i, word >> 15 != 0);
  });
}

TENON_GGUF_DEVICE void Iq1M(const uint8_t* x, auto y) {
  // Each of four words has four small scales, and a quarter of the block's.
  int half = 0;
  for (int word = 0; word < 4; ++word)
    half |= x[49 + 2 * word] >> 4 << (4 * word);
  Fill<256>(y, [x, d = FromHalf(half)](int i) {
    const int scale =
        Read<uint16_t>(x + 48 + i / 64 * 2) >> (i % 64 / 16 * 3) & 7;
    const int high = Code<4>(x + 32, i / 8);
    return d * (2 * scale + 1) * Iq1((high & 7) << 8 | x[i / 8], i, high >= 8);
  });
}

TENON_GGUF_DEVICE void Iq4Nl(const uint8_t* x, auto y) {
  Fill<32>(y, [x, d = Half(x)](int i) {
    return d * kIq4Codebook[Code<4, 16>(x + 2, i)];
  });
}

TENON_GGUF_DEVICE void Iq4Xs(const uint8_t* x, auto y) {
  Fill<256>(y, [x, d = Half(x)](int i) {
    const int scale = Code<2>(x + 2, i / 32) << 4 | Code<4>(x + 4, i / 32);
    return d * (scale - 32) * kIq4Codebook[Code<4, 16>(x + 8, i)];
  });
}

// The formats of 4-bit floats.

// Twice the value of each float4e2m1, but with no -0.
TENON_GGUF_DEVICE constexpr int8_t kDoubledFloat4[] = {
    0, 1, 2, 3, 4, 6, 8, 12, 0, -1, -2, -3, -4, -6, -8, -12};

// The scale is a float8e8m0 without a NaN.
TENON_GGUF_DEVICE void MxFp4(const uint8_t* x, auto y) {
  const float d = std::ldexp(0.5F, x[0] - 127);
  Fill<32>(y, [=](int i) { return d * kDoubledFloat4[Code<4, 16>(x + 1, i)]; });
}

// Each scale is a float8e4m3fn, whose sign is ignored and whose positive NaN is
// 0.
TENON_GGUF_DEVICE void NvFp4(const uint8_t* x, auto y) {
  FloatFormat format = FloatFormat::Of(ElementType::kFloat8E4M3FN);
  format.largest = 127;
  for (int part = 0; part < 4; ++part) {
    const auto d = static_cast<float>(
        x[part] == 127 ? 0 : format.Decode(x[part] & 127) / 2);
    Fill<16>(y + 16 * part, [=](int i) {
      return d * kDoubledFloat4[Code<4, 8>(x + 4, 16 * part + i)];
    });
  }
}

// `format` is a position in kBlocks. The output is a OneElement, or points at
// floats for the whole block.
TENON_GGUF_DEVICE void DecodeBlock(size_t format, const uint8_t* x, auto y) {
  static_assert(std::size(kBlocks) == 27);
  switch (format) {
    case 0:
      return Q4Symmetric(x, y);
    case 1:
      return Q4Affine(x, y);
    case 2:
      return Q5Symmetric(x, y);
    case 3:
      return Q5Affine(x, y);
    case 4:
      return Q8<2>(x, y);
    case 5:
      return Q8<4>(x, y);
    case 6:
      return Q2K(x, y);
    case 7:
      return Q3K(x, y);
    case 8:
      return Q4K(x, y);
    case 9:
      return Q5K(x, y);
    case 10:
      return Q6K(x, y);
    case 11:
      return Q8K(x, y);
    case 12:
      return Iq2Xxs(x, y);
    case 13:
      return Iq2Xs(x, y);
    case 14:
      return Iq2S(x, y);
    case 15:
      return Iq3Xxs(x, y);
    case 16:
      return Iq3S(x, y);
    case 17:
      return Iq1S(x, y);
    case 18:
      return Iq1M(x, y);
    case 19:
      return Iq4Nl(x, y);
    case 20:
      return Iq4Xs(x, y);
    case 21:
      return Tq1(x, y);
    case 22:
      return Tq2(x, y);
    case 23:
      return MxFp4(x, y);
    case 24:
      return NvFp4(x, y);
    case 25:
      return Q1Symmetric(x, y);
    default:
      return Q2Symmetric(x, y);
  }
}

}  // namespace tenon::gguf

#endif  // TENON_OPS_SHARED_GGUF_DECODE_H_

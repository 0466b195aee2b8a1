// Encodes and decodes single values of the float formats narrower than float32.

#ifndef TENON_OPS_SHARED_NARROW_FLOAT_H_
#define TENON_OPS_SHARED_NARROW_FLOAT_H_

#include <algorithm>
#include <bit>
#include <cassert>
#include <cmath>
#include <cstdint>
#include <limits>

#include "ops/shared/host_device.h"
#include "runtime/element_type.h"

namespace tenon {

// A format with a sign, an exponent and a mantissa: all but float8e8m0.
struct FloatFormat {
  enum class Specials : uint8_t {
    kInfinityAndNan,  // Infinity follows the largest value, and then NaNs.
    kNan,             // NaN follows the largest value.
    kNanAsMinusZero,  // NaN has the code of -0.
    kNone,
  };

  TENON_HOST_DEVICE static FloatFormat Of(ElementType type);

  TENON_HOST_DEVICE double Decode(uint32_t code) const;

  // Rounds to nearest even. What is then out of range becomes the largest value
  // if `saturate` is set or the format has nothing else to offer.
  TENON_HOST_DEVICE uint32_t Encode(double value, bool saturate) const;

  uint32_t sign_bit;
  int mantissa_bits;
  int bias;
  uint32_t largest;  // The code of the largest finite value.
  Specials specials;
};

// How a value becomes a power of two. Nearest rounds ties up.
enum class RoundMode : uint8_t { kUp, kDown, kNearest };

TENON_HOST_DEVICE inline double DecodeFloat8E8M0(uint8_t code);

// Ignores the sign. Zero counts as out of range.
TENON_HOST_DEVICE inline uint8_t EncodeFloat8E8M0(double value, bool saturate,
                                                  RoundMode mode);

namespace internal {

inline constexpr double kNotANumber = std::numeric_limits<double>::quiet_NaN();
inline constexpr int kDoubleMantissaBits = 52;
inline constexpr int kDoubleBias = 1023;

inline constexpr int kE8M0Bias = 127;
inline constexpr uint8_t kE8M0Largest = 0xFE;
inline constexpr uint8_t kE8M0Nan = 0xFF;

TENON_HOST_DEVICE inline double PowerOfTwo(int exponent) {
  return std::bit_cast<double>(static_cast<uint64_t>(exponent + kDoubleBias)
                               << kDoubleMantissaBits);
}

TENON_HOST_DEVICE inline int ExponentOf(double magnitude) {
  return static_cast<int>(std::bit_cast<uint64_t>(magnitude) >>
                          kDoubleMantissaBits) -
         kDoubleBias;
}

// The code of a finite magnitude, as if the exponent had no upper limit.
TENON_HOST_DEVICE inline uint32_t RoundMagnitude(const FloatFormat& format,
                                                 double magnitude) {
  // Counting from the subnormals, which share the lowest exponent.
  const int binade = std::max(ExponentOf(magnitude) + format.bias - 1, 0);
  const double units =
      magnitude * PowerOfTwo(format.mantissa_bits + format.bias - 1 - binade);
  // The addition rounds to an integer, which then sits in the low bits. A carry
  // out of the mantissa moves on to the next binade, as it should.
  const auto rounded =
      static_cast<uint32_t>(std::bit_cast<uint64_t>(units + 0x1p52));
  return (binade << format.mantissa_bits) + rounded;
}

}  // namespace internal

TENON_HOST_DEVICE inline FloatFormat FloatFormat::Of(ElementType type) {
  using enum Specials;
  switch (type) {
    case ElementType::kFloat16:
      return {0x8000, 10, 15, 0x7BFF, kInfinityAndNan};
    case ElementType::kBFloat16:
      return {0x8000, 7, 127, 0x7F7F, kInfinityAndNan};
    case ElementType::kFloat8E4M3FN:
      return {0x80, 3, 7, 0x7E, kNan};
    case ElementType::kFloat8E4M3FNUZ:
      return {0x80, 3, 8, 0x7F, kNanAsMinusZero};
    case ElementType::kFloat8E5M2:
      return {0x80, 2, 15, 0x7B, kInfinityAndNan};
    case ElementType::kFloat8E5M2FNUZ:
      return {0x80, 2, 16, 0x7F, kNanAsMinusZero};
    case ElementType::kFloat6E2M3:
      return {0x20, 3, 1, 0x1F, kNone};
    case ElementType::kFloat6E3M2:
      return {0x20, 2, 3, 0x1F, kNone};
    default:
      assert(type == ElementType::kFloat4E2M1);
      return {0x8, 1, 1, 0x7, kNone};
  }
}

TENON_HOST_DEVICE inline double FloatFormat::Decode(uint32_t code) const {
  if (specials == Specials::kNanAsMinusZero && code == sign_bit)
    return internal::kNotANumber;
  const double sign = (code & sign_bit) != 0 ? -1 : 1;
  const uint32_t magnitude = code & (sign_bit - 1);
  if (magnitude > largest) {
    const bool infinite =
        specials == Specials::kInfinityAndNan && magnitude == largest + 1;
    return std::copysign(infinite ? std::numeric_limits<double>::infinity()
                                  : internal::kNotANumber,
                         sign);
  }
  const int binade =
      std::max(static_cast<int>(magnitude >> mantissa_bits) - 1, 0);
  const uint32_t units = magnitude - (binade << mantissa_bits);
  return sign * units * internal::PowerOfTwo(binade + 1 - bias - mantissa_bits);
}

TENON_HOST_DEVICE inline uint32_t FloatFormat::Encode(double value,
                                                      bool saturate) const {
  const uint32_t sign = std::signbit(value) ? sign_bit : 0;
  if (std::isnan(value)) {
    if (specials == Specials::kInfinityAndNan) {
      return sign | (largest + 1) | (1 << (mantissa_bits - 1));
    }
    // A format without NaN gives -0, as in ONNX's conformance data.
    return specials == Specials::kNan ? sign | (largest + 1) : sign_bit;
  }
  constexpr double kBeyondEveryFormat = 0x1p200;
  const uint32_t code = internal::RoundMagnitude(
      *this, std::min(std::abs(value), kBeyondEveryFormat));
  if (code == 0 && specials == Specials::kNanAsMinusZero) return 0;
  // In every format that has one, the code after the largest means overflow.
  const bool can_overflow = !saturate && specials != Specials::kNone;
  return sign | std::min(code, can_overflow ? largest + 1 : largest);
}

TENON_HOST_DEVICE inline double DecodeFloat8E8M0(uint8_t code) {
  return code == internal::kE8M0Nan
             ? internal::kNotANumber
             : internal::PowerOfTwo(code - internal::kE8M0Bias);
}

TENON_HOST_DEVICE inline uint8_t EncodeFloat8E8M0(double value, bool saturate,
                                                  RoundMode mode) {
  const double magnitude = std::abs(value);
  if (std::isnan(value)) return internal::kE8M0Nan;
  if (magnitude < DecodeFloat8E8M0(0)) return saturate ? 0 : internal::kE8M0Nan;
  if (magnitude > DecodeFloat8E8M0(internal::kE8M0Largest)) {
    return saturate ? internal::kE8M0Largest : internal::kE8M0Nan;
  }
  const int exponent = internal::ExponentOf(magnitude);
  const double below = internal::PowerOfTwo(exponent);
  const bool up = (mode == RoundMode::kUp && magnitude > below) ||
                  (mode == RoundMode::kNearest && magnitude >= 1.5 * below);
  return static_cast<uint8_t>(exponent + internal::kE8M0Bias + (up ? 1 : 0));
}

}  // namespace tenon

#endif  // TENON_OPS_SHARED_NARROW_FLOAT_H_

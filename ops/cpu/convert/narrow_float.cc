#include "ops/cpu/convert/narrow_float.h"

#include <algorithm>
#include <bit>
#include <cassert>
#include <cmath>
#include <limits>

namespace tenon::cpu {
namespace {

constexpr double kNotANumber = std::numeric_limits<double>::quiet_NaN();
constexpr int kDoubleMantissaBits = 52;
constexpr int kDoubleBias = 1023;

constexpr int kE8M0Bias = 127;
constexpr uint8_t kE8M0Largest = 0xFE;
constexpr uint8_t kE8M0Nan = 0xFF;

double PowerOfTwo(int exponent) {
  return std::bit_cast<double>(static_cast<uint64_t>(exponent + kDoubleBias)
                               << kDoubleMantissaBits);
}

int ExponentOf(double magnitude) {
  return static_cast<int>(std::bit_cast<uint64_t>(magnitude) >>
                          kDoubleMantissaBits) -
         kDoubleBias;
}

// The code of a finite magnitude, as if the exponent had no upper limit.
uint32_t RoundMagnitude(const FloatFormat& format, double magnitude) {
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

}  // namespace

FloatFormat FloatFormat::Of(ElementType type) {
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
    default:
      assert(type == ElementType::kFloat4E2M1);
      return {0x8, 1, 1, 0x7, kNone};
  }
}

double FloatFormat::Decode(uint32_t code) const {
  if (specials == Specials::kNanAsMinusZero && code == sign_bit)
    return kNotANumber;
  const double sign = (code & sign_bit) != 0 ? -1 : 1;
  const uint32_t magnitude = code & (sign_bit - 1);
  if (magnitude > largest) {
    const bool infinite =
        specials == Specials::kInfinityAndNan && magnitude == largest + 1;
    return std::copysign(infinite ? HUGE_VAL : kNotANumber, sign);
  }
  const int binade =
      std::max(static_cast<int>(magnitude >> mantissa_bits) - 1, 0);
  const uint32_t units = magnitude - (binade << mantissa_bits);
  return sign * units * PowerOfTwo(binade + 1 - bias - mantissa_bits);
}

uint32_t FloatFormat::Encode(double value, bool saturate) const {
  const uint32_t sign = std::signbit(value) ? sign_bit : 0;
  if (std::isnan(value)) {
    if (specials == Specials::kInfinityAndNan) {
      return sign | (largest + 1) | (1 << (mantissa_bits - 1));
    }
    // A format without NaN gives -0, as in ONNX's conformance data.
    return specials == Specials::kNan ? sign | (largest + 1) : sign_bit;
  }
  constexpr double kBeyondEveryFormat = 0x1p200;
  const uint32_t code =
      RoundMagnitude(*this, std::min(std::abs(value), kBeyondEveryFormat));
  if (code == 0 && specials == Specials::kNanAsMinusZero) return 0;
  // In every format that has one, the code after the largest means overflow.
  const bool can_overflow = !saturate && specials != Specials::kNone;
  return sign | std::min(code, can_overflow ? largest + 1 : largest);
}

double DecodeFloat8E8M0(uint8_t code) {
  return code == kE8M0Nan ? kNotANumber : PowerOfTwo(code - kE8M0Bias);
}

uint8_t EncodeFloat8E8M0(double value, bool saturate, RoundMode mode) {
  const double magnitude = std::abs(value);
  if (std::isnan(value)) return kE8M0Nan;
  if (magnitude < DecodeFloat8E8M0(0)) return saturate ? 0 : kE8M0Nan;
  if (magnitude > DecodeFloat8E8M0(kE8M0Largest)) {
    return saturate ? kE8M0Largest : kE8M0Nan;
  }
  const int exponent = ExponentOf(magnitude);
  const double below = PowerOfTwo(exponent);
  const bool up = (mode == RoundMode::kUp && magnitude > below) ||
                  (mode == RoundMode::kNearest && magnitude >= 1.5 * below);
  return static_cast<uint8_t>(exponent + kE8M0Bias + (up ? 1 : 0));
}

}  // namespace tenon::cpu

// Encodes and decodes single values of the float formats narrower than float32.

#ifndef TENON_OPS_CPU_CONVERT_NARROW_FLOAT_H_
#define TENON_OPS_CPU_CONVERT_NARROW_FLOAT_H_

#include <cstdint>

#include "runtime/element_type.h"

namespace tenon::cpu {

// A format with a sign, an exponent and a mantissa: all but float8e8m0.
struct FloatFormat {
  enum class Specials : uint8_t {
    kInfinityAndNan,  // Infinity follows the largest value, and then NaNs.
    kNan,             // NaN follows the largest value.
    kNanAsMinusZero,  // NaN has the code of -0.
    kNone,
  };

  static FloatFormat Of(ElementType type);

  double Decode(uint32_t code) const;

  // Rounds to nearest even. What is then out of range becomes the largest value
  // if `saturate` is set or the format has nothing else to offer.
  uint32_t Encode(double value, bool saturate) const;

  uint32_t sign_bit;
  int mantissa_bits;
  int bias;
  uint32_t largest;  // The code of the largest finite value.
  Specials specials;
};

// How a value becomes a power of two. Nearest rounds ties up.
enum class RoundMode : uint8_t { kUp, kDown, kNearest };

double DecodeFloat8E8M0(uint8_t code);

// Ignores the sign. Zero counts as out of range.
uint8_t EncodeFloat8E8M0(double value, bool saturate, RoundMode mode);

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_CONVERT_NARROW_FLOAT_H_

#include "ops/random/uniform_range.h"

#include <cmath>
#include <cstdint>

#include "ops/cpu/convert/convert.h"

namespace tenon::ops {
namespace {

// The greatest value of a float type that is not above `limit`.
double RoundDown(double limit, ElementType type) {
  uint64_t code = 0;
  double nearest;
  cpu::Convert(ElementType::kFloat64, &limit, type, &code, 1);
  cpu::Convert(type, &code, ElementType::kFloat64, &nearest, 1);
  if (nearest <= limit) return nearest;
  // Neighbouring floats have neighbouring codes, which rise with magnitude.
  code += std::signbit(nearest) ? 1 : -1;
  cpu::Convert(type, &code, ElementType::kFloat64, &nearest, 1);
  return nearest;
}

}  // namespace

UniformRange::UniformRange(float low, float high, ElementType type)
    : start_(low),
      width_(static_cast<double>(high) - low),
      least_(-RoundDown(-low, type)),
      most_(RoundDown(std::nextafter(static_cast<double>(high), -HUGE_VAL),
                      type)) {
  if (least_ <= most_) return;
  least_ = -HUGE_VAL;
  most_ = HUGE_VAL;
}

}  // namespace tenon::ops

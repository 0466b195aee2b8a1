#include "ops/random/cpu_distributions.h"

#include <algorithm>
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

void FillNormal(const RandomSource& source, float mean, float scale,
                Tensor& output) {
  source.Fill(output, [=](RandomSource::Turn& turn, int64_t /*first*/,
                          std::span<double> values) {
    turn.Normal(values);
    for (double& value : values) value = mean + scale * value;
  });
}

void FillUniform(const RandomSource& source, float low, float high,
                 Tensor& output) {
  const double width = static_cast<double>(high) - low;
  const double least = -RoundDown(-low, output.type());
  const double most = RoundDown(
      std::nextafter(static_cast<double>(high), -HUGE_VAL), output.type());
  source.Fill(output, [=](RandomSource::Turn& turn, int64_t /*first*/,
                          std::span<double> values) {
    turn.Uniform(values);
    const bool has_room = least <= most;
    // No store can alias these copies, as it could the captures.
    const double start = low, scale = width,
                 floor = has_room ? least : -HUGE_VAL,
                 ceiling = has_room ? most : HUGE_VAL;
    for (double& value : values)
      value = std::clamp(start + scale * value, floor, ceiling);
  });
}

}  // namespace tenon::ops

#include "ops/random/cpu_distributions.h"

#include <cstdint>

#include "ops/random/uniform_range.h"

namespace tenon::ops {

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
  const UniformRange range(low, high, output.type());
  source.Fill(output, [=](RandomSource::Turn& turn, int64_t /*first*/,
                          std::span<double> values) {
    turn.Uniform(values);
    // No store can alias this copy, as it could the capture.
    const UniformRange own = range;
    for (double& value : values) value = own(value);
  });
}

}  // namespace tenon::ops

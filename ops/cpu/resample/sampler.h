// Finds the pixels, and their weights, that make up the value at any position
// in an image with any number of axes. They then serve every channel.

#ifndef TENON_OPS_CPU_RESAMPLE_SAMPLER_H_
#define TENON_OPS_CPU_RESAMPLE_SAMPLER_H_

#include <cstdint>
#include <span>

#include "ops/shared/filter.h"
#include "ops/shared/sampling/axis_pixels.h"
#include "runtime/base/shape.h"

namespace tenon::cpu {

class Sampler {
 public:
  Sampler(std::span<const int64_t> extents, Filter filter, Border border)
      : extents_(extents), filter_(filter), border_(border) {}

  // At least one.
  int64_t most_pixels() const;

  // Lists the pixels in `storage`, which has room for most_pixels(). `position`
  // has a coordinate for each axis, and pixels are at the whole numbers. The
  // nearest of two is the even one. At a NaN there are none.
  std::span<const WeightedPixel> Find(const double* position,
                                      WeightedPixel* storage) const;

 private:
  Shape extents_;
  Filter filter_;
  Border border_;
};

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_RESAMPLE_SAMPLER_H_

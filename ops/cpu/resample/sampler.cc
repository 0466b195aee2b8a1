#include "ops/cpu/resample/sampler.h"

#include <algorithm>

namespace tenon::cpu {

int64_t Sampler::most_pixels() const {
  int64_t pixels = 1;
  for (const int64_t extent : extents_) {
    pixels *=
        std::max<int64_t>(std::min<int64_t>(2 * filter_.radius(), extent), 1);
  }
  return pixels;
}

// A call for each axis would cost a tenth of a bilinear sampling.
[[gnu::flatten]] std::span<const WeightedPixel> Sampler::Find(
    const double* position, WeightedPixel* storage) const {
  storage[0] = {0, 1};
  size_t count = 1;
  for (const int64_t extent : extents_) {
    const AxisPixels along(*position++, extent, filter_, border_);
    // From the back, so that no entry is overwritten before it is read.
    for (size_t i = count; i-- > 0;) {
      const WeightedPixel outer = storage[i];
      for (int j = 0; j < along.size(); ++j) {
        storage[i * along.size() + j] = {outer.pixel * extent + along[j].pixel,
                                         outer.weight * along[j].weight};
      }
    }
    count *= along.size();
  }
  return {storage, count};
}

}  // namespace tenon::cpu

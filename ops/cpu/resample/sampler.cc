#include "ops/cpu/resample/sampler.h"

#include <algorithm>

namespace tenon::cpu {
namespace {

// Bilinear sampling with zeros around the image is by far the most common, and
// needs no rules for pixels that occur twice. `storage` has room for four.
size_t FindBilinear(const double* position, int64_t height, int64_t width,
                    WeightedPixel* storage) {
  const double y = position[0], x = position[1];
  if (!(y > -1 && y < static_cast<double>(height) && x > -1 &&
        x < static_cast<double>(width)))
    return 0;
  const int64_t top = y < 0 ? -1 : static_cast<int64_t>(y);
  const int64_t left = x < 0 ? -1 : static_cast<int64_t>(x);
  const double down = y - static_cast<double>(top);
  const double right = x - static_cast<double>(left);
  const double row_weights[] = {top >= 0 ? 1 - down : 0,
                                top + 1 < height ? down : 0};
  const double column_weights[] = {left >= 0 ? 1 - right : 0,
                                   left + 1 < width ? right : 0};
  size_t count = 0;
  for (int i = 0; i < 2; ++i) {
    for (int j = 0; j < 2; ++j) {
      const double weight = row_weights[i] * column_weights[j];
      storage[count] = {(top + i) * width + left + j, weight};
      count += weight != 0 ? 1 : 0;
    }
  }
  return count;
}

}  // namespace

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
  if (extents_.size() == 2 && filter_.kind == Filter::Kind::kLinear &&
      border_ == Border::kZeros && extents_[0] > 1 && extents_[1] > 1)
    return {storage, FindBilinear(position, extents_[0], extents_[1], storage)};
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

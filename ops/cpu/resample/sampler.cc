#include "ops/cpu/resample/sampler.h"

#include <algorithm>

namespace tenon::cpu {
namespace {

// Most points of a bilinear sampling lie between four pixels of the image, and
// need nothing of the border's rules.
bool FindFourInside(const double* position, int64_t height, int64_t width,
                    WeightedPixel* storage) {
  const double y = position[0], x = position[1];
  if (!(y > 0 && y < static_cast<double>(height - 1) && x > 0 &&
        x < static_cast<double>(width - 1)))
    return false;
  const auto row = static_cast<int64_t>(y), column = static_cast<int64_t>(x);
  const double down = y - static_cast<double>(row);
  const double right = x - static_cast<double>(column);
  if (down == 0 || right == 0) return false;
  const int64_t first = row * width + column;
  storage[0] = {first, (1 - down) * (1 - right)};
  storage[1] = {first + 1, (1 - down) * right};
  storage[2] = {first + width, down * (1 - right)};
  storage[3] = {first + width + 1, down * right};
  return true;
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
      FindFourInside(position, extents_[0], extents_[1], storage))
    return {storage, 4};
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

#include "ops/cpu/resample/sampler.h"

#include <algorithm>
#include <cmath>

namespace tenon::cpu {
namespace {

constexpr int kMostRadius = 2;
constexpr int64_t kNoPixel = -1;

bool Mirrors(Border border) {
  return border == Border::kMirrorAtCenters || border == Border::kMirrorAtEdges;
}

int64_t MirrorPeriod(Border border, int64_t extent) {
  return border == Border::kMirrorAtEdges
             ? 2 * extent
             : std::max<int64_t>(2 * (extent - 1), 1);
}

// A position with the same value that is close enough to become an integer.
double NearImage(double position, int64_t extent, Border border) {
  if (position >= 0 && position < extent) return position;
  if (Mirrors(border)) return std::fmod(position, MirrorPeriod(border, extent));
  return std::clamp<double>(position, -kMostRadius, extent + kMostRadius);
}

int64_t PixelAt(int64_t index, int64_t extent, Border border) {
  if (index >= 0 && index < extent) return index;
  if (border == Border::kZeros) return kNoPixel;
  if (border == Border::kRepeat) return index < 0 ? 0 : extent - 1;
  const int64_t period = MirrorPeriod(border, extent);
  const int64_t phase = (index % period + period) % period;
  if (phase < extent) return phase;
  return period - phase - (border == Border::kMirrorAtEdges ? 1 : 0);
}

// The pixels along one axis. Each is listed once and none has a weight of zero,
// so that an infinity stays where it is.
class AxisPixels {
 public:
  AxisPixels(double position, int64_t extent, Filter filter, Border border) {
    if (extent == 0) return;
    position = NearImage(position, extent, border);
    if (std::isnan(position)) return;
    if (filter.kind == Filter::Kind::kNearest) {
      Add(PixelAt(std::llrint(position), extent, border), 1);
      return;
    }
    auto below = static_cast<int64_t>(position);
    if (below > position) --below;
    for (int64_t index = below - filter.radius() + 1;
         index <= below + filter.radius(); ++index) {
      Add(PixelAt(index, extent, border), filter.Weight(position - index));
    }
  }

  int size() const { return size_; }
  const WeightedPixel& operator[](int i) const { return pixels_[i]; }

 private:
  void Add(int64_t pixel, double weight) {
    if (pixel == kNoPixel || weight == 0) return;
    for (int i = 0; i < size_; ++i) {
      if (pixels_[i].pixel != pixel) continue;
      pixels_[i].weight += weight;
      return;
    }
    pixels_[size_++] = {pixel, weight};
  }

  WeightedPixel pixels_[2 * kMostRadius];
  int size_ = 0;
};

}  // namespace

int64_t Sampler::most_pixels() const {
  int64_t pixels = 1;
  for (const int64_t extent : extents_) {
    pixels *=
        std::max<int64_t>(std::min<int64_t>(2 * filter_.radius(), extent), 1);
  }
  return pixels;
}

std::span<const WeightedPixel> Sampler::Find(const double* position,
                                             WeightedPixel* storage) const {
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

// The pixels of one axis, and their weights, that make up the value at a
// position.

#ifndef TENON_OPS_SHARED_SAMPLING_AXIS_PIXELS_H_
#define TENON_OPS_SHARED_SAMPLING_AXIS_PIXELS_H_

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "ops/shared/filter.h"
#include "ops/shared/host_device.h"

namespace tenon {

// What lies around the image `a b c`.
enum class Border : uint8_t {
  kZeros,            // 0 0 | a b c | 0 0
  kRepeat,           // a a | a b c | c c
  kMirrorAtCenters,  // c b | a b c | b a
  kMirrorAtEdges,    // b a | a b c | c b
};

struct WeightedPixel {
  int64_t pixel;  // Row-major.
  double weight;
};

inline constexpr int kMostRadius = 2;
inline constexpr int64_t kNoPixel = -1;

TENON_HOST_DEVICE inline bool Mirrors(Border border) {
  return border == Border::kMirrorAtCenters || border == Border::kMirrorAtEdges;
}

TENON_HOST_DEVICE inline int64_t MirrorPeriod(Border border, int64_t extent) {
  return border == Border::kMirrorAtEdges
             ? 2 * extent
             : std::max<int64_t>(2 * (extent - 1), 1);
}

// A position with the same value that is close enough to become an integer.
TENON_HOST_DEVICE inline double NearImage(double position, int64_t extent,
                                          Border border) {
  if (position >= 0 && position < extent) return position;
  if (Mirrors(border)) return std::fmod(position, MirrorPeriod(border, extent));
  return std::clamp<double>(position, -kMostRadius, extent + kMostRadius);
}

TENON_HOST_DEVICE inline int64_t PixelAt(int64_t index, int64_t extent,
                                         Border border) {
  if (index >= 0 && index < extent) return index;
  if (border == Border::kZeros) return kNoPixel;
  if (border == Border::kRepeat) return index < 0 ? 0 : extent - 1;
  const int64_t period = MirrorPeriod(border, extent);
  const int64_t phase = (index % period + period) % period;
  if (phase < extent) return phase;
  return period - phase - (border == Border::kMirrorAtEdges ? 1 : 0);
}

// Filter::Weight, which a GPU cannot call.
TENON_HOST_DEVICE inline double WeightAt(Filter filter, double distance) {
  const double x = std::abs(distance), slope = filter.cubic_slope;
  if (x >= static_cast<int>(filter.kind)) return 0;
  if (filter.kind == Filter::Kind::kLinear) return 1 - x;
  return x <= 1 ? (x - 1) * (((slope + 2) * x - 1) * x - 1)
                : slope * (x - 1) * (x - 2) * (x - 2);
}

// The pixels along one axis. Each is listed once and none has a weight of zero,
// so that an infinity stays where it is.
class AxisPixels {
 public:
  AxisPixels() = default;
  TENON_HOST_DEVICE AxisPixels(double position, int64_t extent, Filter filter,
                               Border border) {
    if (extent == 0) return;
    position = NearImage(position, extent, border);
    if (std::isnan(position)) return;
    if (filter.kind == Filter::Kind::kNearest) {
      Add(PixelAt(std::llrint(position), extent, border), 1);
      return;
    }
    auto below = static_cast<int64_t>(position);
    if (below > position) --below;
    const int radius = static_cast<int>(filter.kind);
    for (int64_t index = below - radius + 1; index <= below + radius; ++index) {
      Add(PixelAt(index, extent, border), WeightAt(filter, position - index));
    }
  }

  TENON_HOST_DEVICE int size() const { return size_; }
  TENON_HOST_DEVICE const WeightedPixel& operator[](int i) const {
    return pixels_[i];
  }

 private:
  TENON_HOST_DEVICE void Add(int64_t pixel, double weight) {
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

}  // namespace tenon

#endif  // TENON_OPS_SHARED_SAMPLING_AXIS_PIXELS_H_

// How much a pixel counts towards a value that is interpolated near it.

#ifndef TENON_OPS_SHARED_FILTER_H_
#define TENON_OPS_SHARED_FILTER_H_

#include <cmath>
#include <cstdint>

namespace tenon {

struct Filter {
  // The value of each is its radius.
  enum class Kind : uint8_t { kNearest = 0, kLinear = 1, kCubic = 2 };

  // Pixels this far away or farther have no weight.
  int radius() const { return static_cast<int>(kind); }

  // Not for kNearest. The cubic is Keys's, factored so that it is exactly zero
  // at the other pixels.
  double Weight(double distance) const {
    const double x = std::abs(distance);
    if (x >= radius()) return 0;
    if (kind == Kind::kLinear) return 1 - x;
    return x <= 1 ? (x - 1) * (((cubic_slope + 2) * x - 1) * x - 1)
                  : cubic_slope * (x - 1) * (x - 2) * (x - 2);
  }

  Kind kind = Kind::kNearest;
  // The cubic's slope at a distance of one.
  double cubic_slope = -0.75;
};

}  // namespace tenon

#endif  // TENON_OPS_SHARED_FILTER_H_

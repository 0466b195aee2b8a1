// Where RoiAlign samples a bin of a region, and how it pools the samples.

#ifndef TENON_OPS_IMAGE_REGION_BINS_H_
#define TENON_OPS_IMAGE_REGION_BINS_H_

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "ops/image/roi_align_op.h"
#include "ops/shared/extremes.h"
#include "ops/shared/host_device.h"
#include "ops/shared/rounded_product.h"

namespace tenon::ops {

// A place between two pixels of one axis.
struct AxisSample {
  int64_t low;
  int64_t high;
  double low_weight;
  double high_weight;
};

struct BinnedAxis {
  BinnedAxis(const RoiAlignOp& op, int64_t extent, int64_t bins)
      : extent(extent),
        bins(bins),
        ratio(op.sampling_ratio),
        scale(op.spatial_scale),
        shifts(op.coordinate_transformation_mode ==
               RoiAlignOp::CoordinateTransformationMode::kHalfPixel) {}

  // Adaptive samples are over half a pixel apart.
  TENON_HOST_DEVICE int64_t most_samples() const {
    return ratio > 0 ? ratio : 2 * extent + 5;
  }

  // Calls `visit(AxisSample)` for one bin of the region between two
  // coordinates. Samples more than a pixel off the image are zero, and are not
  // visited, so the work is bounded however large a region is. Returns how many
  // there are with those.
  template <typename T, typename Visit>
  TENON_HOST_DEVICE double ForEachSample(T from, T to, int64_t bin,
                                         Visit visit) const {
    // In T, since the rounding of a bin's size decides its number of samples.
    const T shift = shifts ? 0.5 : 0;
    const T origin = RoundedProduct<T>(from, scale) - shift;
    const T length = (RoundedProduct<T>(to, scale) - shift) - origin;
    const double size = (shifts ? length : std::max<T>(length, 1)) / bins;
    const double start = origin + RoundedProduct<double>(bin, size);
    const double count = ratio > 0 ? ratio : std::ceil(size);
    if (!(count >= 1) || extent == 0) return 1;
    const double step = size / count;
    const double first =
        ratio > 0 ? 0 : std::max(std::floor((-1 - start) / step - 0.5), 0.0);
    for (int64_t i = 0; i < most_samples() && first + i < count; ++i) {
      const double position = start + RoundedProduct(first + i + 0.5, step);
      if (position >= -1 && position <= extent) visit(SampleAt(position));
    }
    return count;
  }

  // Only for a position within a pixel of the image.
  TENON_HOST_DEVICE AxisSample SampleAt(double position) const {
    position = std::clamp<double>(position, 0, extent - 1);
    const auto low = static_cast<int64_t>(position);
    return {low, std::min(low + 1, extent - 1), 1 - (position - low),
            position - low};
  }

  int64_t extent;
  int64_t bins;
  int64_t ratio;
  float scale;
  bool shifts;
};

// The sum or the maximum of the four weighted terms of each sample so far.
template <bool kMean>
struct BinPool {
  template <typename T>
  TENON_HOST_DEVICE void Add(const AxisSample& y, const AxisSample& x,
                             const T* plane, int64_t width) {
    const T *const upper = plane + y.low * width, *const lower =
                                                      plane + y.high * width;
    const double a = y.low_weight * x.low_weight * upper[x.low],
                 b = y.low_weight * x.high_weight * upper[x.high],
                 c = y.high_weight * x.low_weight * lower[x.low],
                 d = y.high_weight * x.high_weight * lower[x.high];
    const MaxKeepingNan max;
    total = kMean ? total + ((a + b) + (c + d))
                  : max(total, max(max(a, b), max(c, d)));
  }

  // Of `count` samples, those that were not `added` are zero.
  TENON_HOST_DEVICE double Finish(double added, double count) const {
    if (kMean) return total / count;
    return added == count ? total : MaxKeepingNan()(0.0, total);
  }

  double total = kMean ? 0 : kLowest<double>;
};

}  // namespace tenon::ops

#endif  // TENON_OPS_IMAGE_REGION_BINS_H_

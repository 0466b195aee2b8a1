// The bins of whole pixels that MaxRoiPool cuts a region into.

#ifndef TENON_OPS_IMAGE_PIXEL_BINS_H_
#define TENON_OPS_IMAGE_PIXEL_BINS_H_

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "ops/shared/extremes.h"
#include "ops/shared/host_device.h"

namespace tenon::ops {

struct PixelRange {
  int64_t begin;
  int64_t end;
};

// One side of a region. Its bins are rounded in T, as in Caffe, where the
// networks that use this operator were trained.
template <typename T>
class RegionSide {
 public:
  TENON_HOST_DEVICE RegionSide(T first, T last, int64_t bins, int64_t extent)
      : start_(std::round(first)),
        bin_size_(std::max<T>(std::round(last) - start_ + 1, 1) / bins),
        extent_(extent) {}

  TENON_HOST_DEVICE PixelRange operator[](int64_t bin) const {
    return {OnImage(start_ + std::floor(bin * bin_size_)),
            OnImage(start_ + std::ceil((bin + 1) * bin_size_))};
  }

 private:
  TENON_HOST_DEVICE int64_t OnImage(double position) const {
    return position > 0 ? std::min<double>(position, extent_) : 0;
  }

  T start_;
  T bin_size_;
  int64_t extent_;
};

template <typename T>
TENON_HOST_DEVICE T MaxOfBin(PixelRange rows, PixelRange columns,
                             const T* plane, int64_t width) {
  if (rows.begin >= rows.end || columns.begin >= columns.end) return 0;
  T maximum = kLowest<T>;
  for (int64_t y = rows.begin; y < rows.end; ++y) {
    for (int64_t x = columns.begin; x < columns.end; ++x) {
      maximum = MaxKeepingNan()(maximum, plane[y * width + x]);
    }
  }
  return maximum;
}

}  // namespace tenon::ops

#endif  // TENON_OPS_IMAGE_PIXEL_BINS_H_

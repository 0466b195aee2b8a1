// The pixels of one axis, spaced evenly around zero as AffineGrid has them.

#ifndef TENON_OPS_IMAGE_COORDINATES_H_
#define TENON_OPS_IMAGE_COORDINATES_H_

#include <cstdint>

#include "ops/shared/host_device.h"

namespace tenon::ops {

class Coordinates {
 public:
  Coordinates(int64_t extent, bool align_corners)
      : middle_((extent - 1) / 2.0),
        step_(2.0 / (align_corners && extent > 1 ? extent - 1 : extent)) {}

  TENON_HOST_DEVICE double operator[](double pixel) const {
    return (pixel - middle_) * step_;
  }

 private:
  double middle_;
  double step_;
};

}  // namespace tenon::ops

#endif  // TENON_OPS_IMAGE_COORDINATES_H_

// Where a point of GridSample's grid lies, and what lies around the image.

#ifndef TENON_OPS_IMAGE_GRID_POSITION_H_
#define TENON_OPS_IMAGE_GRID_POSITION_H_

#include <cstdint>

#include "ops/shared/host_device.h"
#include "ops/shared/rounded_product.h"
#include "ops/shared/sampling/axis_pixels.h"

namespace tenon::ops {

template <typename O>
Border BorderOf(const O& op) {
  if (op.padding_mode == O::PaddingMode::kZeros) return Border::kZeros;
  if (op.padding_mode == O::PaddingMode::kBorder) return Border::kRepeat;
  return op.align_corners ? Border::kMirrorAtCenters : Border::kMirrorAtEdges;
}

// In the grid's own precision, which decides what is halfway between pixels.
template <typename Real>
TENON_HOST_DEVICE Real ToPixels(Real coordinate, int64_t extent,
                                bool align_corners) {
  return align_corners ? RoundedProduct<Real>((coordinate + 1) / 2, extent - 1)
                       : (RoundedProduct<Real>(coordinate + 1, extent) - 1) / 2;
}

}  // namespace tenon::ops

#endif  // TENON_OPS_IMAGE_GRID_POSITION_H_

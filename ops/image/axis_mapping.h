// Where the output pixels of a resize lie on one axis of its input.

#ifndef TENON_OPS_IMAGE_AXIS_MAPPING_H_
#define TENON_OPS_IMAGE_AXIS_MAPPING_H_

#include <cstdint>

#include "ops/image/resample_op.h"

namespace tenon::ops {

// Input pixels are at the whole numbers. Each position takes one division, so
// that one which falls on a pixel or halfway between two does so exactly.
struct AxisMapping {
  bool is_identity() const {
    return input == output && length == input && start == 0 && end == 1;
  }

  double Position(int64_t pixel) const;

  // Whether a crop puts this pixel off the input.
  bool Misses(int64_t pixel) const;

  // The position to read: rounded for `nearest`, and never far off the input.
  double Source(int64_t pixel) const;

  const ResampleOp& op;
  int64_t input;
  int64_t output;
  // The output's extent before rounding.
  double length;
  // Whether that came from `scales`.
  bool is_scaled;
  // Of a crop, as fractions of the input.
  double start = 0;
  double end = 1;
};

}  // namespace tenon::ops

#endif  // TENON_OPS_IMAGE_AXIS_MAPPING_H_

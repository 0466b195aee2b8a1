// Where the output pixels of a resize lie on one axis of its input.

#ifndef TENON_OPS_IMAGE_AXIS_MAPPING_H_
#define TENON_OPS_IMAGE_AXIS_MAPPING_H_

#include <cstdint>

#include "ops/image/resample_op.h"

namespace tenon::ops {

// Input pixels are at the whole numbers.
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
  // As in ResizedExtent.
  double length;
  float inexact_scale;
  // Of the tensor, whose positions are then not rounded to float32.
  bool is_float64;
  // Of a crop, as fractions of the input.
  double start = 0;
  double end = 1;
};

}  // namespace tenon::ops

#endif  // TENON_OPS_IMAGE_AXIS_MAPPING_H_

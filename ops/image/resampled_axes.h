// What Resample does along each axis that it changes.

#ifndef TENON_OPS_IMAGE_RESAMPLED_AXES_H_
#define TENON_OPS_IMAGE_RESAMPLED_AXES_H_

#include <vector>

#include "ops/core/kernel.h"
#include "ops/image/resample_op.h"
#include "ops/shared/resize_table.h"

namespace tenon::ops {

// Output pixels [begin, end) along an axis, which a crop puts off the input.
struct Margin {
  size_t axis;
  int64_t begin;
  int64_t end;
};

struct ResampledAxes {
  static Result<ResampledAxes> Of(const Call<ResampleOp>& call);

  std::vector<ResizedAxis> axes;  // They rise.
  std::vector<Margin> margins;
};

}  // namespace tenon::ops

#endif  // TENON_OPS_IMAGE_RESAMPLED_AXES_H_

// Works out which elements a Slice takes, from formulas or from numbers.

#ifndef TENON_OPS_TENSOR_SLICE_RANGE_H_
#define TENON_OPS_TENSOR_SLICE_RANGE_H_

#include <cstdint>

#include "runtime/base/small_vector.h"
#include "runtime/base/status.h"
#include "runtime/dim.h"
#include "runtime/fact.h"

namespace tenon::ops {

// The positions first, first + step, ... along one axis. With a count below 2,
// the step is 1, so that a huge one cannot overflow a stride.
struct SliceRange {
  Dim first = 0;
  Dim count = 0;
  Dim step = 1;
};

// A range for every axis of `dims`. `axes` and `steps` may be null.
Result<SmallVector<SliceRange>> ResolveSlice(const Dims& dims,
                                             const Fact& starts,
                                             const Fact& ends, const Fact* axes,
                                             const Fact* steps);

}  // namespace tenon::ops

#endif  // TENON_OPS_TENSOR_SLICE_RANGE_H_

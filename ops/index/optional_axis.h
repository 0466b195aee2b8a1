// For operators that pick slices along an axis, or without one, elements of the
// flattened input.

#ifndef TENON_OPS_INDEX_OPTIONAL_AXIS_H_
#define TENON_OPS_INDEX_OPTIONAL_AXIS_H_

#include <optional>

#include "ops/core/axis.h"
#include "runtime/base/shape.h"
#include "runtime/base/small_vector.h"

namespace tenon::ops {

inline AxisSplit SplitOrFlatten(const Shape& shape, std::optional<Axis> axis) {
  return axis ? SplitAt(shape, axis->In(shape.size()))
              : AxisSplit{1, Product(shape), 1};
}

// The shape of `count` picks.
template <typename T>
SmallVector<T> WithExtent(const SmallVector<T>& shape, std::optional<Axis> axis,
                          T count) {
  if (!axis) return {count};
  SmallVector<T> picked = shape;
  picked[axis->In(shape.size())] = count;
  return picked;
}

}  // namespace tenon::ops

#endif  // TENON_OPS_INDEX_OPTIONAL_AXIS_H_

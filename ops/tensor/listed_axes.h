// The axes that an operator's per-axis values stand for.

#ifndef TENON_OPS_TENSOR_LISTED_AXES_H_
#define TENON_OPS_TENSOR_LISTED_AXES_H_

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>

#include "ops/core/axis.h"
#include "runtime/base/shape.h"
#include "runtime/base/status.h"

namespace tenon::ops {

// `axes` counted from the front, in their order. With no list, all axes.
inline Result<Shape> ListedAxes(const std::optional<Shape>& axes, size_t rank) {
  Shape listed = axes.value_or(Shape(rank));
  if (!axes) std::iota(listed.begin(), listed.end(), 0);
  TENON_TRY(MarkAxes(listed, rank).status());
  for (int64_t& axis : listed) axis = Axis(axis).In(rank);
  return listed;
}

}  // namespace tenon::ops

#endif  // TENON_OPS_TENSOR_LISTED_AXES_H_

#include "ops/reduce/reduced_shape.h"

#include "ops/core/axis.h"

namespace tenon::ops {

Result<SmallVector<bool>> ReducedAxes(std::span<const int64_t> listed,
                                      size_t rank, bool noop_with_empty_axes) {
  if (listed.empty()) return SmallVector<bool>(rank, !noop_with_empty_axes);
  return MarkAxes(listed, rank);
}

Result<std::optional<Dims>> ReducedShape(const Dims& data, const Fact* axes,
                                         bool keepdims,
                                         bool noop_with_empty_axes) {
  const std::optional<Dims> listed =
      axes != nullptr ? axes->Integers() : Dims();
  if (listed && listed->size() > data.size()) {
    return Invalid("cannot reduce ", listed->size(), " axes of ", data);
  }
  const std::optional<Shape> known = listed ? ToNumbers(*listed) : std::nullopt;
  if (!known) {
    if (keepdims) return Dims(data.size(), Dim::Unknown());
    if (listed) return Dims(data.size() - listed->size(), Dim::Unknown());
    return std::nullopt;
  }
  TENON_ASSIGN(const SmallVector<bool> reduced,
               ReducedAxes(*known, data.size(), noop_with_empty_axes));
  Dims shape;
  for (size_t axis = 0; axis < data.size(); ++axis) {
    if (!reduced[axis]) {
      shape.push_back(data[axis]);
    } else if (keepdims) {
      shape.push_back(1);
    }
  }
  return shape;
}

}  // namespace tenon::ops

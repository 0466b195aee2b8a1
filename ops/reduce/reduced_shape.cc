#include "ops/reduce/reduced_shape.h"

#include <algorithm>

namespace tenon::ops {

Result<SmallVector<bool>> ReducedAxes(std::span<const int64_t> listed,
                                      size_t rank, bool noop_with_empty_axes) {
  if (listed.empty()) return SmallVector<bool>(rank, !noop_with_empty_axes);
  if (rank > 0) return MarkAxes(listed, rank);
  // As in PyTorch, 0 and -1 are axes of a scalar too, and name its one element.
  if (listed.size() > 1 || (listed[0] != 0 && listed[0] != -1)) {
    return Invalid("axes ", listed, " are out of range for a scalar");
  }
  return SmallVector<bool>();
}

Result<std::optional<Dims>> ReducedShape(const Dims& data, const Fact* axes,
                                         bool keepdims,
                                         bool noop_with_empty_axes) {
  const std::optional<Dims> listed =
      axes != nullptr ? axes->Integers() : Dims();
  if (listed && listed->size() > std::max<size_t>(data.size(), 1)) {
    return Invalid("cannot reduce ", listed->size(), " axes of ", data);
  }
  const std::optional<Shape> known = listed ? ToNumbers(*listed) : std::nullopt;
  if (!known) {
    if (keepdims || data.empty()) return Dims(data.size(), Dim::Unknown());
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

Result<Dims> SearchedShape(const Dims& data, Axis axis, bool keepdims) {
  const size_t index = axis.In(data.size());
  Dims shape = data;
  shape[index] = 1;
  if (data[index] == 0 && Conflict(Product(shape), 0)) {
    return Invalid("axis ", index, " of ", data, " has no element to choose");
  }
  if (!keepdims) shape.erase(index);
  return shape;
}

std::optional<Dims> ReducedElements(const Fact& data, const Fact& reduced,
                                    DimOperation operation) {
  // Narrower integers would wrap where a Dim does not.
  if (data.type.element != ElementType::kInt64 ||
      Product(reduced.dims()) != 1) {
    return std::nullopt;
  }
  const std::optional<Dims> elements = data.Integers();
  if (!elements || elements->empty()) return std::nullopt;
  Dim total = (*elements)[0];
  for (const Dim element : elements->slice(1)) {
    total = Apply(operation, total, element);
  }
  return Dims{total};
}

}  // namespace tenon::ops

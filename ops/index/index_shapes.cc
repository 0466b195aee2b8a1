#include "ops/index/index_shapes.h"
#include "ops/core/expected_shape.h"

#include <algorithm>

namespace tenon::ops {

Status CheckElementIndices(const Dims& data, const Dims& indices, size_t axis) {
  if (indices.size() != data.size()) {
    return Invalid("indices ", indices, " must have the rank of data ", data);
  }
  for (size_t i = 0; i < data.size(); ++i) {
    if (i != axis && indices[i].is_number() && data[i].is_number() &&
        indices[i].number() > data[i].number()) {
      return Invalid("indices ", indices, " are larger than data ", data,
                     " along axis ", i);
    }
  }
  return Ok();
}

Result<std::optional<Dims>> ShapeOfSlices(const Dims& data, const Dims& indices,
                                          int64_t batch_axes) {
  if (batch_axes >= std::min(std::ssize(data), std::ssize(indices))) {
    return Invalid("batch_dims is ", batch_axes,
                   ", but must be below the ranks of data ", data,
                   " and indices ", indices);
  }
  Dims shape(indices.slice(0, indices.size() - 1));
  for (int64_t axis = 0; axis < batch_axes; ++axis) {
    if (Conflict(data[axis], indices[axis])) {
      return Invalid("data ", data, " and indices ", indices,
                     " differ along batch axis ", axis);
    }
    shape[axis] = Unify(data[axis], indices[axis]);
  }
  const Dim length = indices.back();
  if (!length.is_number()) return std::nullopt;
  if (length.number() > std::ssize(data) - batch_axes) {
    return Invalid("tuples of ", length, " indices are too long for data ",
                   data);
  }
  shape.append(data.slice(batch_axes + length.number()));
  return std::optional(shape);
}

Status CheckUpdates(const Dims& updates, const Dims& expected) {
  if (MayBeEqual(updates, expected)) return Ok();
  return Invalid("the updates must have shape ", expected, ", not ", updates);
}

}  // namespace tenon::ops

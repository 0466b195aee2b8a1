#include "ops/index/optional_axis.h"
#include "ops/index/unique_op.h"

namespace tenon::ops {

Status InferUnique(const Infer<UniqueOp>& node) {
  const Dims& x = node.in.x.dims();
  const std::optional<Axis> axis = node.op.axis;
  const auto& [y, indices, inverse_indices, counts] = node.out;
  y.shape = WithExtent(x, axis, Dim::Unknown());
  if (indices != nullptr) indices->shape = Dims{Dim::Unknown()};
  if (counts != nullptr) counts->shape = Dims{Dim::Unknown()};
  if (inverse_indices != nullptr) {
    inverse_indices->shape = Dims{axis ? x[axis->In(x.size())] : Product(x)};
  }
  return Ok();
}

}  // namespace tenon::ops

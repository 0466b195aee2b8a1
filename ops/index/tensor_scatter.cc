#include "ops/index/index_shapes.h"
#include "ops/index/tensor_scatter_op.h"

namespace tenon::ops {

Status InferTensorScatter(const Infer<TensorScatterOp>& node) {
  const Dims& cache = node.in.past_cache.dims();
  const Dims& update = node.in.update.dims();
  const size_t axis = node.op.axis.In(cache.size());
  if (axis == 0) return Invalid("the steps cannot lie along the batch axis");

  Dims expected = cache;
  expected[axis] = Dim::Unknown();
  TENON_TRY(CheckUpdates(update, expected));
  const Dim spare = cache[axis] - update[axis];
  if (IsNegative(spare)) {
    return Invalid(update[axis], " steps do not fit in a cache of ",
                   cache[axis]);
  }
  const Fact* starts = node.in.write_indices;
  if (starts != nullptr && Conflict(starts->dims()[0], cache[0])) {
    return Invalid("there are ", starts->dims()[0],
                   " write indices for a batch of ", cache[0]);
  }
  return InferSameAs(node, node.in.past_cache);
}

}  // namespace tenon::ops

#include <algorithm>
#include <optional>

#include "ops/core/expected_shape.h"
#include "ops/core/window/transposed_window.h"
#include "ops/nn/max_unpool_op.h"
#include "ops/tensor/stated_shape.h"

namespace tenon::ops {

Status InferMaxUnpool(const Infer<MaxUnpoolOp>& node) {
  const Dims& x = node.in.x.dims();
  if (!MayBeEqual(x, node.in.i.dims())) {
    return Invalid("indices of shape ", node.in.i.dims(),
                   " do not match values of shape ", x);
  }
  if (node.op.kernel_shape.empty()) return Invalid("kernel_shape is empty");
  const TransposedWindow window = {SlidingWindow::Of(node.op)};
  TENON_TRY(CheckWindow(window.sliding, x.size() - 2));

  Dims shape = x;
  if (node.in.output_shape == nullptr) {
    for (size_t axis = 0; axis + 2 < x.size(); ++axis) {
      TENON_ASSIGN(shape[axis + 2], window.Extent(axis, x[axis + 2],
                                                  node.op.kernel_shape[axis]));
    }
  } else {
    TENON_ASSIGN(const std::optional<Dims> stated,
                 StatedShape(*node.in.output_shape));
    shape = stated.value_or(Dims(x.size(), Dim::Unknown()));
    if (shape.size() != x.size() ||
        !MayBeEqual(shape.slice(0, 2), x.slice(0, 2))) {
      return Invalid("output_shape ", shape,
                     " must keep the rank, batch and channels of ", x);
    }
  }
  if (std::ranges::count(shape, 0) != 0 && ToNumbers(x) && Product(x) != 0) {
    return Invalid("an output of shape ", shape, " has no room for any value");
  }
  node.out.output.shape = shape;
  return Ok();
}

}  // namespace tenon::ops

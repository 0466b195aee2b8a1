#include "ops/tensor/center_crop_pad_op.h"
#include "ops/tensor/listed_axes.h"
#include "ops/tensor/stated_shape.h"

namespace tenon::ops {

Status InferCenterCropPad(const Infer<CenterCropPadOp>& node) {
  Dims& shape = node.out.output_data.shape.emplace(node.in.input_data.dims());
  std::optional<Shape> stated;
  if (!node.op.axes.empty()) stated.emplace(node.op.axes);
  TENON_ASSIGN(const Shape axes, ListedAxes(stated, shape.size()));
  if (Conflict(node.in.shape.dims()[0], std::ssize(axes))) {
    return Invalid("shape has ", node.in.shape.dims()[0], " extents for ",
                   axes.size(), " axes");
  }
  TENON_ASSIGN(const std::optional<Dims> extents, StatedShape(node.in.shape));
  for (size_t i = 0; i < axes.size(); ++i) {
    shape[axes[i]] = extents ? (*extents)[i] : Dim::Unknown();
  }
  return Ok();
}

}  // namespace tenon::ops

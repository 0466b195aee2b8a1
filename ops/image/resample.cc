#include "ops/image/resample_op.h"
#include "ops/image/resized_shape.h"

namespace tenon::ops {

Status InferResample(const Infer<ResampleOp>& node) {
  return InferResized(node);
}

}  // namespace tenon::ops

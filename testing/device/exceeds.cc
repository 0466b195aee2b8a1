#include "testing/device/exceeds_op.h"

namespace tenon::ops {

Status InferExceeds(const Infer<ExceedsOp>& node) {
  node.out.y.shape = Dims();
  return Ok();
}

}  // namespace tenon::ops

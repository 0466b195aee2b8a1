#include "ops/tensor/depth_to_space_op.h"

namespace tenon::ops {

Status InferDepthToSpace(const Infer<DepthToSpaceOp>& node) {
  const Dims& input = node.in.input.dims();
  const Dim block = node.op.blocksize;
  const Dim channels = FloorDivide(FloorDivide(input[1], block), block);
  if (Conflict(channels * block * block, input[1])) {
    return Invalid(input[1], " channels do not fill blocks of ", block, " by ",
                   block);
  }
  node.out.output.shape =
      Dims{input[0], channels, input[2] * block, input[3] * block};
  return Ok();
}

}  // namespace tenon::ops

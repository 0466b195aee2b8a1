#include "ops/tensor/space_to_depth_op.h"

namespace tenon::ops {

Status InferSpaceToDepth(const Infer<SpaceToDepthOp>& node) {
  const Dims& input = node.in.input.dims();
  const Dim block = node.op.blocksize;
  const Dim height = FloorDivide(input[2], block);
  const Dim width = FloorDivide(input[3], block);
  if (Conflict(height * block, input[2]) || Conflict(width * block, input[3])) {
    return Invalid("blocks of ", block, " by ", block, " do not tile ",
                   input[2], " by ", input[3], " pixels");
  }
  node.out.output.shape =
      Dims{input[0], input[1] * block * block, height, width};
  return Ok();
}

}  // namespace tenon::ops

#include "ops/quant/dequantize_packed_op.h"
#include "ops/shared/gguf/format.h"

namespace tenon::ops {

Status InferDequantizePacked(const Infer<DequantizePackedOp>& node) {
  const std::vector<int64_t>& shape = node.op.shape;
  const auto [elements, bytes] =
      gguf::kBlocks[static_cast<size_t>(node.op.format)];
  if (shape.empty() || shape.back() % elements != 0) {
    return Invalid("the last axis of shape ", ToDims(shape),
                   " must be whole blocks of ", elements);
  }
  TENON_TRY(CheckedBytes(node.op.output_dtype, Shape(shape)).status());
  const Dim needed = Product(shape) / elements * bytes;
  if (Conflict(node.in.x.dims()[0], needed)) {
    return Invalid("shape ", ToDims(shape), " takes ", needed,
                   " bytes in this format, but x has ", node.in.x.dims()[0]);
  }
  node.out.y.shape = ToDims(shape);
  return Ok();
}

}  // namespace tenon::ops

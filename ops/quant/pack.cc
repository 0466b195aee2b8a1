#include "ops/quant/pack_op.h"
#include "ops/quant/packing.h"

namespace tenon::ops {

Status InferPack(const Infer<PackOp>& node) {
  TENON_ASSIGN(const Packing packing, Packing::Of(node.op));
  const ElementType word = node.op.output_type;
  if (word != ElementType::kUint8 && word != ElementType::kUint32) {
    return Invalid("output_type must be uint8 or uint32, not ", word);
  }
  Dims shape = node.in.x.dims();
  Dim& extent = shape[node.op.axis.In(shape.size())];
  extent = packing.WordsFor(extent, word);
  node.out.y.shape = shape;
  return Ok();
}

}  // namespace tenon::ops

#include "ops/core/one_element.h"
#include "ops/quant/packing.h"
#include "ops/quant/unpack_op.h"

namespace tenon::ops {

Status InferUnpack(const Infer<UnpackOp>& node) {
  TENON_ASSIGN(const Packing packing, Packing::Of(node.op));
  TENON_TRY(CheckOneElement("count", &node.in.count));
  const Dim count = OnlyInteger(node.in.count);
  const Dim words = packing.WordsFor(count, node.in.x.type.element);
  // The number of words is unknown if it overflows.
  if (count.is_number() && (count.number() < 0 || !words.is_number())) {
    return Invalid("a line cannot hold ", count, " codes");
  }
  Dims shape = node.in.x.dims();
  Dim& extent = shape[node.op.axis.In(shape.size())];
  if (Conflict(extent, words)) {
    return Invalid(count, " codes take ", words, " words, but a line has ",
                   extent);
  }
  extent = count;
  node.out.y.shape = shape;
  return Ok();
}

}  // namespace tenon::ops

#include "ops/tensor/bit_cast_op.h"

namespace tenon::ops {

Status InferBitCast(const Infer<BitCastOp>& node) {
  const ElementType from = node.in.input.type.element;
  const ElementType to = node.op.to;
  if (BitsOf(from) != BitsOf(to)) {
    return Invalid(from, " has ", BitsOf(from), " bits, but ", to, " has ",
                   BitsOf(to));
  }
  return InferSameAs(node, node.in.input);
}

}  // namespace tenon::ops

#include "ops/shape/size_op.h"

namespace tenon::ops {

Status InferSize(const Infer<SizeOp>& node) {
  node.out.size.shape = Dims();
  return Ok();
}

std::optional<Dims> SizeElements(const Infer<SizeOp>& node) {
  if (!node.in.data.shape) return std::nullopt;
  return Dims{Product(node.in.data.dims())};
}

}  // namespace tenon::ops

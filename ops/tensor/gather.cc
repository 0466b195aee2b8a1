#include "ops/tensor/gather_op.h"

namespace tenon::ops {

Status InferGather(const Infer<GatherOp>& node) {
  const Dims& data = node.in.data.dims();
  const size_t axis = node.op.axis.In(data.size());
  Dims& shape = node.out.output.shape.emplace(data.slice(0, axis));
  shape.append(node.in.indices.dims());
  shape.append(data.slice(axis + 1));
  return Ok();
}

std::optional<Dims> GatheredElements(const Infer<GatherOp>& node) {
  if (node.in.data.rank() != 1) return std::nullopt;
  const std::optional<Dims> elements = node.in.data.Integers();
  const std::optional<Shape> indices = KnownIntegers(node.in.indices);
  if (!elements || !indices) return std::nullopt;
  const int64_t extent = std::ssize(*elements);
  Dims picked;
  for (const int64_t index : *indices) {
    if (index < -extent || index >= extent) return std::nullopt;
    picked.push_back((*elements)[index < 0 ? index + extent : index]);
  }
  return picked;
}

}  // namespace tenon::ops

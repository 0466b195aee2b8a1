#include <optional>

#include "ops/sequence/optional_has_element_op.h"

namespace tenon::ops {

Status InferOptionalHasElement(const Infer<OptionalHasElementOp>& node) {
  node.out.output.shape = Dims();
  return Ok();
}

std::optional<Dims> KnownPresence(const Infer<OptionalHasElementOp>& node) {
  if (node.in.input == nullptr) return Dims{0};
  if (node.in.input->type.optional) return std::nullopt;
  return Dims{1};
}

}  // namespace tenon::ops

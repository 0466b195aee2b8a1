#include <utility>

#include "ops/tensor/concat_op.h"

namespace tenon::ops {

Status InferConcat(const Infer<ConcatOp>& node) {
  const Dims& first = node.in.inputs[0].dims();
  const size_t axis = node.op.axis.In(first.size());
  Dims joined = first;
  joined[axis] = 0;
  for (const Fact& part : node.in.inputs) {
    bool fits = part.rank() == joined.size();
    for (size_t i = 0; fits && i < joined.size(); ++i) {
      const Dim dim = part.dims()[i];
      fits = i == axis || !Conflict(joined[i], dim);
      joined[i] = i == axis ? joined[i] + dim : Unify(joined[i], dim);
    }
    if (!fits) {
      return Invalid("cannot join ", first, " with ", part.dims(),
                     " along axis ", axis);
    }
  }
  node.out.concat_result.shape = joined;
  return Ok();
}

std::optional<Dims> ConcatElements(const Infer<ConcatOp>& node) {
  if (node.op.axis.In(node.out.concat_result.rank()) != 0) return std::nullopt;
  Dims joined;
  for (const Fact& part : node.in.inputs) {
    const std::optional<Dims> elements = part.Integers();
    if (!elements) return std::nullopt;
    joined.append(*elements);
  }
  return joined;
}

Result<ValueIds> StateConcatAxis(Draft node, Rewriter& rewriter) {
  if (node.attributes.Find("axis") == nullptr) node.attributes.Set("axis", 1);
  return rewriter.Finish(std::move(node));
}

}  // namespace tenon::ops

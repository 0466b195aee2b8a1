#include <optional>
#include <string>
#include <utility>

#include "ops/tensor/concat_op.h"

namespace tenon::ops {

namespace {

// A part that is empty along the axis need not fit the others, as a KV cache
// that starts with one sample does not. So one that may be empty tells only
// what all such parts agree on.
Dim SharedExtent(const Infer<ConcatOp>& node, size_t axis, size_t other) {
  std::optional<Dim> certain, possible;
  for (const Fact& part : node.in.inputs) {
    const Dim length = part.dims()[axis], extent = part.dims()[other];
    if (length == 0) continue;
    if ((length - 1).NeverNegative()) {
      certain = Unify(certain.value_or(extent), extent);
    } else {
      possible = possible.value_or(extent) == extent ? extent : Dim::Unknown();
    }
  }
  return certain.value_or(possible.value_or(node.in.inputs[0].dims()[other]));
}

}  // namespace

Status InferConcat(const Infer<ConcatOp>& node) {
  const Dims& first = node.in.inputs[0].dims();
  const size_t axis = node.op.axis.In(first.size());
  const auto refuse = [&] {
    std::string shapes;
    for (const Fact& part : node.in.inputs)
      shapes += StrCat(shapes.empty() ? "" : " with ", part.dims());
    return Invalid("cannot join ", shapes, " along axis ", axis);
  };
  Dim length = 0;
  for (const Fact& part : node.in.inputs) {
    if (part.rank() != first.size()) return refuse();
    length = length + part.dims()[axis];
  }
  Dims joined = first;
  for (size_t i = 0; i < joined.size(); ++i) {
    joined[i] = i == axis ? length : SharedExtent(node, axis, i);
    for (const Fact& part : node.in.inputs) {
      // If all are empty, none has more say than the others.
      const bool must_fit =
          length == 0 || (part.dims()[axis] - 1).NeverNegative();
      if (i != axis && must_fit && Conflict(joined[i], part.dims()[i]))
        return refuse();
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

#include "ops/control/body_facts.h"

#include "ops/core/axis.h"

namespace tenon::ops {

Result<std::vector<Fact>> InferBodyOf(const Inference& node, Body body,
                                      std::span<const Fact> inputs,
                                      size_t outputs) {
  TENON_ASSIGN(std::vector<Fact> results, node.infer_body(body, inputs));
  if (results.size() != outputs) {
    return Invalid("the body has ", results.size(), " outputs, but needs ",
                   outputs);
  }
  return results;
}

bool HoldSameType(const Fact& a, const Fact& b) {
  ValueType type = a.type;
  type.optional = b.type.optional;
  return type == b.type;
}

Result<Fact> SliceFact(const Fact& whole, int64_t axis, Dim& length) {
  Fact slice{whole.type, whole.shape};
  if (!whole.shape) return slice;
  TENON_ASSIGN(const size_t index, ResolveAxis(axis, whole.rank()));
  if (Conflict(length, whole.dims()[index])) {
    return Invalid("axis ", axis, " of ", whole.dims(), " must have extent ",
                   length, ", like the inputs before it");
  }
  length = Unify(length, whole.dims()[index]);
  slice.shape->erase(index);
  return slice;
}

Result<Fact> StackFact(const Fact& item, int64_t axis, Dim length) {
  if (!item.type.is_tensor()) {
    return Invalid("only tensors can be stacked, but the body gives ",
                   item.type);
  }
  Fact stack{item.type, item.shape};
  if (!item.shape) return stack;
  TENON_ASSIGN(const size_t index, ResolveAxis(axis, item.rank() + 1));
  // With no trips, nothing has shown that the body's formulas are not negative.
  for (Dim& dim : *stack.shape) dim = Max(dim, 0);
  stack.shape->insert(index, length);
  return stack;
}

}  // namespace tenon::ops

#include <optional>
#include <vector>

#include "ops/control/body_facts.h"
#include "ops/control/if_op.h"
#include "ops/core/one_element.h"

namespace tenon::ops {

Status InferIf(const Infer<IfOp>& node) {
  TENON_TRY(CheckOneElement("cond", &node.in.cond));
  const size_t count = node.out.outputs.size();
  TENON_ASSIGN(const std::vector<Fact> if_true,
               InferBodyOf(node, node.op.then_branch, {}, count));
  TENON_ASSIGN(const std::vector<Fact> if_false,
               InferBodyOf(node, node.op.else_branch, {}, count));
  const std::optional<Shape> condition = KnownIntegers(node.in.cond);
  for (size_t i = 0; i < count; ++i) {
    if (!HoldSameType(if_true[i], if_false[i])) {
      return Invalid("output ", i, " is ", if_true[i].type,
                     " in one branch and ", if_false[i].type, " in the other");
    }
    Fact& output = node.out.outputs[i];
    output = Join(if_true[i], if_false[i]);
    output.type.optional |= if_false[i].type.optional;
    if (condition) {
      output.shape = ((*condition)[0] != 0 ? if_true : if_false)[i].shape;
    }
  }
  return Ok();
}

}  // namespace tenon::ops

#include "frontend/passes/activation_of.h"

#include <algorithm>
#include <string>
#include <variant>

#include "frontend/passes/constants.h"
#include "ops/math/clip_op.h"
#include "ops/math/relu_op.h"
#include "ops/shared/epilogue.h"

namespace tenon::passes {
namespace {

// Whether a bound of a Clip is absent, or a constant that an attribute can
// hold.
bool ReadBound(ValueId input, const Rewriter& rewriter,
               std::optional<float>& bound) {
  if (input == kNoValue) return true;
  const std::optional<double> number = SoleNumber(rewriter.fact(input));
  bound = number;
  return number && *bound == *number;
}

// An enum is the position of its value.
std::optional<float> Parameter(const Op& op, size_t index) {
  const auto schemas = op.def().versions.back().attributes;
  if (index >= schemas.size()) return std::nullopt;
  const AttributeSchema& schema = schemas[index];
  const Attributes given = op.attributes();
  if (schema.kind == AttributeKind::kFloat)
    return given.Get<float>(schema.name);
  if (schema.kind == AttributeKind::kBool)
    return given.Get<int64_t>(schema.name);
  return std::ranges::find(schema.values, given.Get<std::string>(schema.name)) -
         schema.values.begin();
}

}  // namespace

std::optional<ops::ActivationAttributes> ActivationOf(
    const ir::Node& node, const ir::Target& target, const Rewriter& rewriter) {
  if (node.op.Is<ops::ReluOp>()) return ops::ActivationAttributes{.min = 0};
  if (node.op.Is<ops::ClipOp>()) {
    const auto in = InputIds<ops::ClipOp>::Of(node.inputs);
    ops::ActivationAttributes clamp;
    if (!ReadBound(in.min, rewriter, clamp.min) ||
        !ReadBound(in.max, rewriter, clamp.max))
      return std::nullopt;
    return clamp;
  }
  const OpEntry* entry =
      target.table.Find(node.op.def().domain, node.op.def().name);
  const ActivationDef* function =
      entry != nullptr ? entry->activation : nullptr;
  if (function == nullptr || (target.backend != ir::kHostBackend &&
                              function->kind == Activation::Kind::kFunction))
    return std::nullopt;
  // A function computes in float32, on sums that are not rounded to 16 bits.
  const ElementType type = rewriter.fact(node.inputs[0]).type.element;
  if (type != ElementType::kFloat32 &&
      (!IsNarrowFloat(type) || node.op.traits().discontinuous))
    return std::nullopt;
  return ops::ActivationAttributes{.function = function,
                                   .alpha = Parameter(node.op, 0),
                                   .beta = Parameter(node.op, 1)};
}

}  // namespace tenon::passes

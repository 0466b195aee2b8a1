#include <algorithm>
#include <string>
#include <string_view>
#include <utility>

#include "ops/tensor/cast_op.h"

namespace tenon::ops {
namespace {

// A formula is not followed into int32, where it might wrap.
Dim CastElement(Dim element, ElementType to) {
  if (to == ElementType::kInt64) return element;
  if (!element.is_number()) return Dim::Unknown();
  if (to == ElementType::kBool) return element != 0;
  if (to == ElementType::kInt32) return static_cast<int32_t>(element.number());
  return Dim::Unknown();
}

}  // namespace

std::optional<Dims> CastElements(const Infer<CastOp>& node) {
  std::optional<Dims> elements = node.in.input.Integers();
  if (!elements) return std::nullopt;
  for (Dim& element : *elements) element = CastElement(element, node.op.to);
  return elements;
}

Result<ValueIds> NumberTheTargetType(Draft node, Rewriter& rewriter) {
  // In the order of their numbers, from 1.
  constexpr std::string_view kNames[] = {
      "FLOAT",  "UINT8", "INT8",    "UINT16", "INT16",  "INT32", "INT64",
      "STRING", "BOOL",  "FLOAT16", "DOUBLE", "UINT32", "UINT64"};
  const std::string& name = node.attributes.Get<std::string>("to");
  const auto* found = std::ranges::find(kNames, name);
  if (found == std::end(kNames) || name == "STRING") {
    return Invalid("\"", name, "\" is not a type that this opset can cast to");
  }
  node.attributes.Set("to", found - kNames + 1);
  return rewriter.Finish(std::move(node));
}

}  // namespace tenon::ops

#include "ops/core/schema.h"

#include <algorithm>
#include <utility>

namespace tenon {
namespace {

struct ToValue {
  using Value = std::optional<AttributeValue>;

  Value operator()(std::monostate /*none*/) const { return std::nullopt; }
  Value operator()(int64_t number) const { return number; }
  Value operator()(float number) const { return number; }
  Value operator()(std::string_view text) const { return std::string(text); }
  Value operator()(std::span<const std::string_view> items) const {
    return std::vector<std::string>(items.begin(), items.end());
  }
  template <typename T>
  Value operator()(std::span<const T> items) const {
    return std::vector<T>(items.begin(), items.end());
  }
};

}  // namespace

bool OperandSchema::Allows(ValueType type) const {
  const uint32_t element =
      ElementSet({std::exchange(type.element, ElementType::kUndefined)});
  return std::ranges::any_of(types, [&](const TypeGroup& group) {
    return group.container == type && (group.elements & element) != 0;
  });
}

const OperandSchema* SchemaAt(std::span<const OperandSchema> operands,
                              size_t position) {
  if (position < operands.size()) return &operands[position];
  return !operands.empty() && operands.back().variadic ? &operands.back()
                                                       : nullptr;
}

std::optional<AttributeValue> AttributeSchema::Default() const {
  return std::visit(ToValue(), default_value);
}

const VersionSchema* OpDef::VersionAt(int64_t opset) const {
  const auto later =
      std::ranges::upper_bound(versions, opset, {}, &VersionSchema::since);
  return later == versions.begin() ? nullptr : &*(later - 1);
}

void AppendTo(std::string& out, const OpDef& def) {
  out += StrCat(def.domain, def.domain.empty() ? "" : ".", def.name);
}

}  // namespace tenon

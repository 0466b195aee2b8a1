#include "tools/compile/op_printer.h"

#include <algorithm>
#include <variant>
#include <vector>

#include "tools/compile/literals.h"

namespace tenon::compile {
namespace {

// A tree ensemble's lists would take minutes to compile.
constexpr size_t kLongestList = 16;

struct ValuePrinter {
  std::string operator()(int64_t number) const {
    switch (schema.kind) {
      case AttributeKind::kBool:
        return number != 0 ? "true" : "false";
      case AttributeKind::kElementType:
        return Literal(static_cast<ElementType>(number));
      default:
        return Literal(number);
    }
  }

  std::string operator()(float number) const { return Literal(number); }

  std::string operator()(const std::string& text) const {
    if (schema.kind != AttributeKind::kEnum)
      return StrCat("std::string(", Literal(text), ")");
    const auto position =
        std::ranges::find(schema.values, text) - schema.values.begin();
    return StrCat(op_class, "::", spelling.enumerators[position]);
  }

  template <typename Number>
  std::string operator()(const std::vector<Number>& list) const {
    if (list.size() <= kLongestList) {
      return (std::is_integral_v<Number> ? "Ints" : "Floats") + Braced(list);
    }
    return StrCat("program.ListAt<", StorageType(kElementTypeOf<Number>), ">(",
                  list.size(), ", ",
                  weights.Add(std::as_bytes(std::span(list))), ")");
  }

  std::string operator()(const std::vector<std::string>& list) const {
    if (list.size() <= kLongestList)
      return StrCat("Strings(", Braced(list), ")");
    const std::vector<std::string_view> views(list.begin(), list.end());
    return StrCat("program.StringsAt(", list.size(), ", ", weights.Add(views),
                  ")");
  }

  std::string operator()(const Tensor& tensor) const {
    if (tensor.type() == ElementType::kUndefined) return "Tensor()";
    return StrCat("program.TensorAt(", Literal(tensor.type()), ", ",
                  Braced(tensor.shape()), ", ", weights.Add(tensor), ")");
  }

  std::string operator()(Body body) const {
    return StrCat("Body{", body.index, "}");
  }

  std::string operator()(ValueType type) const {
    return "ValueType" + Literal(type);
  }

  const std::string& op_class;
  const AttributeSchema& schema;
  const AttributeSpelling& spelling;
  Weights& weights;
};

}  // namespace

std::string PrintOp(const OpDef& def, const void* op,
                    const OpSpelling& spelling, Weights& weights) {
  const std::string op_class = "ops::" + spelling.Qualified(spelling.op_class);
  const Attributes given = def.to_attributes(op);
  const Attributes defaults = def.to_attributes(def.from_attributes({}).get());
  std::vector<std::string> fields;
  for (const AttributeSchema& schema : def.versions.back().attributes) {
    const AttributeSpelling& attribute =
        spelling.attributes.at(std::string(schema.name));
    const auto print = [&](const Attributes& attributes) {
      const AttributeValue* value = attributes.Find(schema.name);
      if (value == nullptr) return std::string();
      return std::visit(ValuePrinter{op_class, schema, attribute, weights},
                        *value);
    };
    // As text, -0 differs from 0.
    const std::string value = print(given);
    if (value != print(defaults))
      fields.push_back(StrCat(".", attribute.field, " = ", value));
  }
  return StrCat(op_class, "{", StrJoin(fields, ", "), "}");
}

}  // namespace tenon::compile

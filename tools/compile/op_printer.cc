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
    return spelling.enumerators[position];
  }

  template <typename Number>
  std::string operator()(const std::vector<Number>& list) const {
    if (list.size() <= kLongestList) {
      return std::is_integral_v<Number> ? StrCat("Ints(", Braced(list), ")")
                                        : "Floats" + Braced(list);
    }
    return StrCat("weights.ListAt<", StorageType(kElementTypeOf<Number>), ">(",
                  list.size(), ", ",
                  weights.Add(std::as_bytes(std::span(list))), ")");
  }

  std::string operator()(const std::vector<std::string>& list) const {
    if (list.size() <= kLongestList)
      return StrCat("Strings(", Braced(list), ")");
    const std::vector<std::string_view> views(list.begin(), list.end());
    return StrCat("weights.StringsAt(", list.size(), ", ", weights.Add(views),
                  ")");
  }

  std::string operator()(const Tensor& tensor) const {
    if (tensor.type() == ElementType::kUndefined) return "Tensor()";
    return StrCat("weights.TensorAt(", Literal(tensor.type()), ", ",
                  Braced(tensor.shape()), ", ", weights.Add(tensor), ")");
  }

  std::string operator()(Body body) const {
    return StrCat("Body{", body.index, "}");
  }

  std::string operator()(ValueType type) const {
    return "ValueType" + Literal(type);
  }

  std::string operator()(const ActivationDef* activation) const {
    const OpSpelling& op = spellings.Of(activation);
    headers.insert(op.header);
    return StrCat("&ops::", op.Qualified(op.op_class), "::kActivation");
  }

  const Spellings& spellings;
  std::set<std::string>& headers;
  const AttributeSchema& schema;
  const AttributeSpelling& spelling;
  Weights& weights;
};

struct Field {
  std::string_view path;
  std::string value;
};

// The fields of a group are neighbours, and go in braces of their own.
std::string Initializer(std::span<const Field> fields) {
  std::vector<std::string> parts;
  while (!fields.empty()) {
    const std::string_view group =
        fields[0].path.substr(0, fields[0].path.find('.') + 1);
    if (group.empty()) {
      parts.push_back(StrCat(".", fields[0].path, " = ", fields[0].value));
      fields = fields.subspan(1);
      continue;
    }
    std::vector<Field> members;
    for (; !fields.empty() && fields[0].path.starts_with(group);
         fields = fields.subspan(1))
      members.push_back({fields[0].path.substr(group.size()), fields[0].value});
    parts.push_back(StrCat(".", group.substr(0, group.size() - 1), " = ",
                           Initializer(members)));
  }
  return StrCat("{", StrJoin(parts, ", "), "}");
}

}  // namespace

std::string PrintOp(const OpDef& def, const void* op,
                    const Spellings& spellings, Weights& weights,
                    std::set<std::string>& headers) {
  const OpSpelling& spelling = spellings.Of(&def);
  headers.insert(spelling.header);
  const std::string op_class = "ops::" + spelling.Qualified(spelling.op_class);
  const Attributes given = def.to_attributes(op);
  const Attributes defaults = def.to_attributes(def.from_attributes({}).get());
  std::vector<Field> fields;
  for (const AttributeSchema& schema : def.versions.back().attributes) {
    const AttributeSpelling& attribute =
        spelling.attributes.at(std::string(schema.name));
    const auto print = [&](const Attributes& attributes) {
      const AttributeValue* value = attributes.Find(schema.name);
      if (value == nullptr) return std::string();
      return std::visit(
          ValuePrinter{spellings, headers, schema, attribute, weights}, *value);
    };
    // As text, -0 differs from 0.
    const std::string value = print(given);
    if (value != print(defaults)) fields.push_back({attribute.field, value});
  }
  return op_class + Initializer(fields);
}

}  // namespace tenon::compile

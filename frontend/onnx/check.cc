#include "frontend/onnx/check.h"

#include <algorithm>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

namespace tenon::onnx {
namespace {

using OperandList = std::span<const OperandSchema> VersionSchema::*;

// "; opset 16 allows it" for the next version that does, or else nothing.
std::string LaterOpset(const Draft& draft,
                       FunctionRef<bool(const VersionSchema&)> allows) {
  const VersionSchema* end = &draft.def->versions.back() + 1;
  const VersionSchema* later = std::find_if(draft.version + 1, end, allows);
  return later == end ? "" : StrCat("; opset ", later->since, " allows it");
}

// What an attribute must be, if it is not that.
std::optional<std::string_view> KindMismatch(AttributeKind kind,
                                             const AttributeValue& value) {
  const auto expect = [&]<typename T>(std::string_view name, const T* held) {
    return held != nullptr ? std::nullopt : std::optional(name);
  };
  switch (kind) {
    case AttributeKind::kInt:
    case AttributeKind::kBool:
    case AttributeKind::kAxis:
    case AttributeKind::kElementType:
      return expect("an integer", std::get_if<int64_t>(&value));
    case AttributeKind::kFloat:
      return expect("a float", std::get_if<float>(&value));
    case AttributeKind::kString:
    case AttributeKind::kEnum:
      return expect("a string", std::get_if<std::string>(&value));
    case AttributeKind::kInts:
      return expect("integers", std::get_if<std::vector<int64_t>>(&value));
    case AttributeKind::kFloats:
      return expect("floats", std::get_if<std::vector<float>>(&value));
    case AttributeKind::kStrings:
      return expect("strings", std::get_if<std::vector<std::string>>(&value));
    case AttributeKind::kTensor:
      return expect("a tensor", std::get_if<Tensor>(&value));
    case AttributeKind::kGraph:
      return expect("a graph", std::get_if<Body>(&value));
    case AttributeKind::kType:
      return expect("a type", std::get_if<ValueType>(&value));
    case AttributeKind::kActivation:
      return "an activation, which no file can hold";
  }
  return std::nullopt;
}

Status CheckNumber(const AttributeSchema& schema, int64_t number) {
  if (schema.kind == AttributeKind::kElementType &&
      (number < 1 || number > kLastElementType)) {
    return Invalid(number, " is not an element type");
  }
  if (number < schema.min) return Invalid(number, " is below ", schema.min);
  if (number > schema.max) return Invalid(number, " is above ", schema.max);
  return Ok();
}

Status CheckValue(const AttributeSchema& schema, const AttributeValue& value) {
  if (const auto expected = KindMismatch(schema.kind, value)) {
    return Invalid("expected ", *expected);
  }
  if (const auto* number = std::get_if<int64_t>(&value)) {
    return CheckNumber(schema, *number);
  }
  if (const auto* numbers = std::get_if<std::vector<int64_t>>(&value)) {
    for (const int64_t number : *numbers) {
      TENON_TRY(CheckNumber(schema, number));
    }
  }
  const auto* text = std::get_if<std::string>(&value);
  if (schema.kind == AttributeKind::kEnum &&
      std::ranges::count(schema.values, *text) == 0) {
    return Invalid("\"", *text, "\" is not one of ",
                   StrJoin(schema.values, ", "));
  }
  return Ok();
}

const AttributeSchema* FindAttribute(const VersionSchema& version,
                                     std::string_view name) {
  const auto found =
      std::ranges::find(version.attributes, name, &AttributeSchema::name);
  return found == version.attributes.end() ? nullptr : &*found;
}

Status CheckAttributes(const Draft& draft) {
  for (const auto& [name, value] : draft.attributes.entries()) {
    const AttributeSchema* schema = FindAttribute(*draft.version, name);
    if (schema == nullptr) {
      return Invalid("there is no attribute `", name, "`",
                     LaterOpset(draft, [&](const VersionSchema& later) {
                       return FindAttribute(later, name) != nullptr;
                     }));
    }
    TENON_TRY(CheckValue(*schema, value).At("attribute `", name, "`"));
  }
  for (const AttributeSchema& schema : draft.version->attributes) {
    if (schema.required && draft.attributes.Find(schema.name) == nullptr) {
      return Invalid("attribute `", schema.name, "` is missing");
    }
  }
  return Ok();
}

Status CheckCount(std::string_view side, std::span<const OperandSchema> schemas,
                  size_t count) {
  if (count > 0 && SchemaAt(schemas, count - 1) == nullptr) {
    return Invalid("it has ", count, " ", side, "s, but may have at most ",
                   schemas.size());
  }
  for (size_t i = 0; i < schemas.size(); ++i) {
    if (schemas[i].at_least > 0 && count < i + schemas[i].at_least) {
      return Invalid(side, " `", schemas[i].name, "` is missing");
    }
  }
  return Ok();
}

// For each type variable, the first operand that has it, and its type.
using Bindings =
    std::map<std::string_view, std::pair<std::string_view, ValueType>>;

Status CheckTypes(const Draft& draft, std::string_view side, OperandList list,
                  const ValueIds& values, const Rewriter& graph,
                  Bindings& bound) {
  for (size_t i = 0; i < values.size(); ++i) {
    const OperandSchema* schema = SchemaAt(draft.version->*list, i);
    if (values[i] == kNoValue || schema == nullptr) continue;
    const ValueType type = graph.fact(values[i]).type;
    if (!schema->Allows(type)) {
      return Invalid(side, " `", schema->name, "` cannot be ", type,
                     LaterOpset(draft, [&](const VersionSchema& later) {
                       const OperandSchema* same = SchemaAt(later.*list, i);
                       return same != nullptr && same->Allows(type);
                     }));
    }
    const auto [name, other] =
        bound.try_emplace(schema->type_name, schema->name, type).first->second;
    if (!schema->mixed && other != type) {
      return Invalid(side, " `", schema->name, "` is ", type,
                     ", but must have the type of `", name, "`, ", other);
    }
  }
  return Ok();
}

}  // namespace

Status CheckDraft(const Draft& draft, const Rewriter& graph) {
  const VersionSchema& version = *draft.version;
  TENON_TRY(CheckAttributes(draft));
  TENON_TRY(CheckCount("input", version.inputs, draft.inputs.size()));
  TENON_TRY(CheckCount("output", version.outputs, draft.wanted.size()));
  for (size_t i = 0; i < draft.inputs.size(); ++i) {
    const OperandSchema& schema = *SchemaAt(version.inputs, i);
    if (draft.inputs[i] == kNoValue &&
        (schema.at_least > 0 || schema.variadic)) {
      return Invalid("input `", schema.name, "` is missing");
    }
  }
  for (size_t i = 0; i < draft.wanted.size(); ++i) {
    const OperandSchema& schema = *SchemaAt(version.outputs, i);
    if (draft.wanted[i] && schema.refused)
      return Unsupported("output `", schema.name, "` is not supported");
  }
  Bindings bound;
  return CheckTypes(draft, "input", &VersionSchema::inputs, draft.inputs, graph,
                    bound);
}

Status CheckOutputTypes(const Draft& draft, const ValueIds& outputs,
                        const Rewriter& graph) {
  Bindings bound;
  // What binds an older version's outputs may have been upgraded away.
  if (draft.version == &draft.def->versions.back())
    TENON_TRY(CheckTypes(draft, "input", &VersionSchema::inputs, draft.inputs,
                         graph, bound));
  return CheckTypes(draft, "output", &VersionSchema::outputs, outputs, graph,
                    bound);
}

}  // namespace tenon::onnx

#include "frontend/api/signature.h"

#include <algorithm>
#include <variant>

namespace tenon {
namespace {

bool HasType(const Value& value, ValueType type) {
  if (value.is_none()) return type.optional;
  if (type.sequence) {
    return value.kind() == Value::Kind::kSequence &&
           std::ranges::all_of(value.items(), [&](const Value& item) {
             return HasType(item, {type.element, type.map_key});
           });
  }
  if (type.is_map()) {
    return value.kind() == Value::Kind::kMap &&
           value.items()[0].tensor().type() == type.map_key &&
           value.items()[1].tensor().type() == type.element;
  }
  return value.is_tensor() && value.tensor().type() == type.element;
}

bool HasShape(const Value& value, const ValueInfo& info) {
  if (!info.type.is_tensor() || !info.shape) return true;
  return std::ranges::equal(*info.shape, value.tensor().shape(),
                            [](const DimInfo& dim, int64_t extent) {
                              return dim.size.value_or(extent) == extent;
                            });
}

// A container's description names the first item that does not belong in it.
std::string Describe(const Value& value, ValueType expected) {
  if (value.kind() == Value::Kind::kMap) {
    return StrCat(ValueType{value.items()[1].tensor().type(),
                            value.items()[0].tensor().type()});
  }
  for (const Value& item : value.items()) {
    if (!HasType(item, {expected.element, expected.map_key})) {
      return StrCat(value, " that holds ", Describe(item, expected));
    }
  }
  return StrCat(value);
}

Status Check(const Value& value, const ValueInfo& info) {
  if (!HasType(value, info.type) || !HasShape(value, info)) {
    return Invalid("input \"", info.name, "\" expects ", info, ", got ",
                   Describe(value, info.type));
  }
  if (!value.is_tensor()) return Ok();
  return CheckedBytes(value.tensor().type(), value.tensor().shape())
      .status()
      .At("input \"", info.name, "\"");
}

std::string QuotedNames(const std::vector<ValueInfo>& infos) {
  std::vector<std::string> names;
  names.reserve(infos.size());
  for (const ValueInfo& info : infos) names.push_back('"' + info.name + '"');
  return names.empty() ? "none" : StrJoin(names, ", ");
}

}  // namespace

ValueInfo ToValueInfo(const onnx::ValueInfo& declared) {
  ValueInfo info{declared.name, declared.type};
  if (!declared.shape) return info;
  info.shape.emplace();
  for (const onnx::Dimension& dimension : *declared.shape) {
    DimInfo& dim = info.shape->emplace_back();
    if (const auto* size = std::get_if<int64_t>(&dimension)) dim.size = *size;
    if (const auto* name = std::get_if<std::string>(&dimension)) {
      dim.name = *name;
    }
  }
  return info;
}

Signature::Signature(const onnx::ImportedModel& model) {
  for (const auto& [declared, default_value] : model.inputs) {
    const ValueInfo info = ToValueInfo(declared);
    positions_[info.name] = parameters_.size();
    parameters_.push_back({info, default_value});
    (default_value ? overridable_ : inputs_).push_back(info);
  }
  for (const onnx::ValueInfo& declared : model.outputs) {
    outputs_.push_back(ToValueInfo(declared));
  }
}

Result<std::vector<Value>> Signature::Bind(
    const std::vector<NamedValue>& given) const {
  std::vector<Value> values(parameters_.size());
  std::vector<bool> is_given(parameters_.size());
  for (const auto& [name, value] : given) {
    const auto found = positions_.find(name);
    if (found == positions_.end()) {
      return Invalid("the model has no input \"", name, "\"; its inputs are ",
                     QuotedNames(inputs_));
    }
    const size_t position = found->second;
    if (is_given[position]) {
      return Invalid("input \"", name, "\" is given twice");
    }
    TENON_TRY(Check(value, parameters_[position].info));
    values[position] = value;
    is_given[position] = true;
  }

  std::vector<ValueInfo> missing;
  for (size_t i = 0; i < parameters_.size(); ++i) {
    const auto& [info, default_value] = parameters_[i];
    if (is_given[i] || info.type.optional) continue;
    if (default_value) {
      values[i] = *default_value;
    } else {
      missing.push_back(info);
    }
  }
  if (missing.empty()) return values;
  if (missing.size() > 1) {
    return Invalid("inputs ", QuotedNames(missing), " are missing");
  }
  return Invalid("input ", QuotedNames(missing), " is missing; it expects ",
                 missing[0]);
}

}  // namespace tenon

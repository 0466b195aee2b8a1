#include "runtime/executor/signature.h"

#include <algorithm>
#include <memory>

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

// For a value that does not fit.
std::string WayOut(const Value& value, const ValueInfo& info) {
  if (!value.is_tensor() || !info.type.is_tensor()) return "";
  const Tensor& tensor = value.tensor();
  if (tensor.type() != info.type.element)
    return StrCat("; convert it to ", info.type);
  return info.shape && info.shape->size() == tensor.rank() + 1
             ? "; add a batch axis of 1"
             : "";
}

Status CheckValue(const Value& value, const ValueInfo& info) {
  if (!HasType(value, info.type) || !HasShape(value, info)) {
    return Invalid("input \"", info.name, "\" expects ", info, ", got ",
                   Describe(value, info.type), WayOut(value, info));
  }
  if (!value.is_tensor()) return Ok();
  return CheckedBytes(value.tensor().type(), value.tensor().shape())
      .status()
      .At("input \"", info.name, "\"");
}

void AppendQuoted(std::string& list, const std::string& name) {
  list += StrCat(list.empty() ? "\"" : ", \"", name, "\"");
}

}  // namespace

void ConformScalar(Value& value, const ValueInfo& info) {
  if (info.shape && info.shape->empty() && value.is_tensor() &&
      value.tensor().rank() == 1 && value.tensor().size() == 1)
    value.tensor() = value.tensor().Reshaped({});
}

std::string QuotedNames(std::span<const ValueInfo> infos) {
  std::string names;
  for (const ValueInfo& info : infos) AppendQuoted(names, info.name);
  if (names.empty()) names += "none";
  return names;
}

void Signature::AddInput(const ValueInfo& info, const Value& default_value) {
  parameters_.push_back({info, default_value});
  (default_value.is_none() ? inputs_ : overridable_).push_back(info);
}

Status Signature::Check(std::span<const Value> arguments) const {
  for (size_t i = 0; i < parameters_.size(); ++i) {
    TENON_TRY(CheckValue(arguments[i], parameters_[i].info));
  }
  return Ok();
}

Result<std::vector<Value>> Signature::Bind(
    const std::vector<NamedValue>& given) const {
  std::vector<Value> values(parameters_.size());
  const auto is_given = std::make_unique<bool[]>(parameters_.size());
  // Callers tend to give inputs in order.
  auto next = parameters_.begin();
  for (const auto& [name, value] : given) {
    const auto found =
        next != parameters_.end() && next->name() == name
            ? next
            : std::ranges::find(parameters_, name, &Parameter::name);
    if (found == parameters_.end()) {
      return Invalid("the model has no input \"", name, "\"; its inputs are ",
                     QuotedNames(inputs_));
    }
    next = found + 1;
    const size_t position = found - parameters_.begin();
    if (is_given[position]) {
      return Invalid("input \"", name, "\" is given twice");
    }
    values[position] = value;
    ConformScalar(values[position], found->info);
    TENON_TRY(CheckValue(values[position], found->info));
    is_given[position] = true;
  }

  std::string names;
  const ValueInfo* only = nullptr;
  for (size_t i = 0; i < parameters_.size(); ++i) {
    const auto& [info, default_value] = parameters_[i];
    if (is_given[i] || info.type.optional) continue;
    values[i] = default_value;
    if (!default_value.is_none()) continue;
    only = names.empty() ? &info : nullptr;
    AppendQuoted(names, info.name);
  }
  if (names.empty()) return values;
  if (only == nullptr) return Invalid("inputs ", names, " are missing");
  return Invalid("input ", names, " is missing; it expects ", *only);
}

}  // namespace tenon

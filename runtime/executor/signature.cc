#include "runtime/executor/signature.h"

#include <algorithm>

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

// ONNX Runtime takes a vector of one for a scalar, and so callers pass one.
Value AsDeclared(const Value& value, const ValueInfo& info) {
  const bool is_scalar = info.shape && info.shape->empty() &&
                         value.is_tensor() && value.tensor().rank() == 1 &&
                         value.tensor().size() == 1;
  return is_scalar ? value.tensor().Reshaped({}) : value;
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

}  // namespace

std::string QuotedNames(std::span<const ValueInfo> infos) {
  std::string names;
  for (const ValueInfo& info : infos) {
    names += StrCat(names.empty() ? "\"" : ", \"", info.name, "\"");
  }
  return names.empty() ? "none" : names;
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
  std::vector<bool> is_given(parameters_.size());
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
    values[position] = AsDeclared(value, found->info);
    TENON_TRY(CheckValue(values[position], found->info));
    is_given[position] = true;
  }

  std::vector<ValueInfo> missing;
  for (size_t i = 0; i < parameters_.size(); ++i) {
    const auto& [info, default_value] = parameters_[i];
    if (is_given[i] || info.type.optional) continue;
    values[i] = default_value;
    if (default_value.is_none()) missing.push_back(info);
  }
  if (missing.empty()) return values;
  if (missing.size() > 1) {
    return Invalid("inputs ", QuotedNames(missing), " are missing");
  }
  return Invalid("input ", QuotedNames(missing), " is missing; it expects ",
                 missing[0]);
}

}  // namespace tenon

// Moves an attribute between its untyped form and its field in an op class. An
// absent attribute leaves the field at its default.

#ifndef TENON_OPS_CORE_FIELDS_H_
#define TENON_OPS_CORE_FIELDS_H_

#include <algorithm>
#include <optional>
#include <type_traits>

#include "ops/core/attributes.h"
#include "ops/core/axis.h"
#include "ops/core/schema.h"

namespace tenon {
namespace fields {

template <typename T>
inline constexpr bool kIsInteger =
    std::is_same_v<T, bool> || std::is_same_v<T, Axis> ||
    std::is_same_v<T, ElementType>;

// Defined for each alternative of AttributeValue.
template <typename T>
void Store(Attributes& attributes, std::string_view name, const T& value);

}  // namespace fields

template <typename T>
void ReadField(const Attributes& attributes, const AttributeSchema& schema,
               T& field) {
  const AttributeValue* value = attributes.Find(schema.name);
  if (value == nullptr) return;
  if constexpr (fields::kIsInteger<T>) {
    field = static_cast<T>(*std::get_if<int64_t>(value));
  } else if constexpr (std::is_enum_v<T>) {
    const auto found = std::find(schema.values.begin(), schema.values.end(),
                                 *std::get_if<std::string>(value));
    field = static_cast<T>(found - schema.values.begin());
  } else {
    field = *std::get_if<T>(value);
  }
}

template <typename T>
void ReadField(const Attributes& attributes, const AttributeSchema& schema,
               std::optional<T>& field) {
  if (attributes.Find(schema.name) == nullptr) return;
  ReadField(attributes, schema, field.emplace());
}

template <typename T>
void WriteField(Attributes& attributes, const AttributeSchema& schema,
                const T& field) {
  if constexpr (std::is_same_v<T, Axis>) {
    fields::Store(attributes, schema.name, field.value());
  } else if constexpr (fields::kIsInteger<T>) {
    fields::Store(attributes, schema.name, static_cast<int64_t>(field));
  } else if constexpr (std::is_enum_v<T>) {
    fields::Store(attributes, schema.name,
                  std::string(schema.values[static_cast<size_t>(field)]));
  } else if constexpr (std::is_pointer_v<T>) {
    if (field != nullptr) fields::Store(attributes, schema.name, field);
  } else {
    fields::Store(attributes, schema.name, field);
  }
}

template <typename T>
void WriteField(Attributes& attributes, const AttributeSchema& schema,
                const std::optional<T>& field) {
  if (field) WriteField(attributes, schema, *field);
}

}  // namespace tenon

#endif  // TENON_OPS_CORE_FIELDS_H_

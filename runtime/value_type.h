// The type of a value, without its shape.

#ifndef TENON_RUNTIME_VALUE_TYPE_H_
#define TENON_RUNTIME_VALUE_TYPE_H_

#include <string>

#include "runtime/element_type.h"

namespace tenon {

// Operators nest containers only as optional(sequence(map or tensor)), with any
// of the layers left out, so a type needs no recursion.
struct ValueType {
  ElementType element = ElementType::kUndefined;
  ElementType map_key = ElementType::kUndefined;  // Set only for a map.
  bool sequence = false;
  bool optional = false;

  bool known() const { return element != ElementType::kUndefined; }
  bool is_map() const { return map_key != ElementType::kUndefined; }
  bool is_tensor() const { return !sequence && !optional && !is_map(); }

  friend bool operator==(const ValueType&, const ValueType&) = default;
};

// Prints as float32, sequence(int64), optional(sequence(map(string,float32))).
void AppendTo(std::string& out, const ValueType& type);

}  // namespace tenon

#endif  // TENON_RUNTIME_VALUE_TYPE_H_

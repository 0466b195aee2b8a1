// Values as C++ source. Whatever bytes a model's names hold, they stay text.

#ifndef TENON_TOOLS_COMPILE_LITERALS_H_
#define TENON_TOOLS_COMPILE_LITERALS_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "runtime/element_type.h"
#include "runtime/value_type.h"

namespace tenon::compile {

// Printable ASCII, which is safe between quotes and in a comment.
std::string EscapedForCpp(std::string_view text);

std::string Literal(std::string_view text);
std::string Literal(int64_t number);
std::string Literal(float number);
// These two assume `using enum ElementType`.
std::string Literal(ElementType type);
std::string Literal(ValueType type);

// The C++ type that holds an element.
std::string_view StorageType(ElementType type);

template <typename Items>
std::string Braced(const Items& items) {
  std::string text;
  for (const auto& item : items)
    text += (text.empty() ? "" : ", ") + Literal(item);
  return "{" + text + "}";
}

}  // namespace tenon::compile

#endif  // TENON_TOOLS_COMPILE_LITERALS_H_

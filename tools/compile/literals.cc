#include "tools/compile/literals.h"

#include <cmath>
#include <cstdio>
#include <iterator>

#include "runtime/base/text.h"
#include "tools/cli/elements.h"

namespace tenon::compile {
namespace {

struct TypeSpelling {
  std::string_view name;
  std::string_view storage = name;
};

// In the order of ElementType.
constexpr TypeSpelling kTypes[] = {
    {"Undefined"},
    {"Float32", "float"},
    {"Uint8", "uint8_t"},
    {"Int8", "int8_t"},
    {"Uint16", "uint16_t"},
    {"Int16", "int16_t"},
    {"Int32", "int32_t"},
    {"Int64", "int64_t"},
    {"String", "std::string_view"},
    {"Bool", "bool"},
    {"Float16"},
    {"Float64", "double"},
    {"Uint32", "uint32_t"},
    {"Uint64", "uint64_t"},
    {"Complex64", "Complex<float>"},
    {"Complex128", "Complex<double>"},
    {"BFloat16"},
    {"Float8E4M3FN"},
    {"Float8E4M3FNUZ"},
    {"Float8E5M2"},
    {"Float8E5M2FNUZ"},
    {"Uint4"},
    {"Int4"},
    {"Float4E2M1"},
    {"Float8E8M0"},
    {"Uint2"},
    {"Int2"},
    {"Float6E2M3"},
    {"Float6E3M2"},
};
static_assert(std::size(kTypes) == kLastElementType + 1);

}  // namespace

std::string EscapedForCpp(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    const bool may_be_trigraph = letter == '?' && escaped.ends_with('?');
    if (letter == '"' || letter == '\\' || may_be_trigraph) escaped += '\\';
    const auto byte = static_cast<uint8_t>(letter);
    char spelled[5] = {letter};
    // In octal, since a hexadecimal escape would take in the digits after it.
    if (byte < ' ' || byte > '~')
      std::snprintf(spelled, sizeof spelled, "\\%03o", byte);
    escaped += spelled;
  }
  return escaped;
}

std::string Literal(std::string_view text) {
  std::string quoted = StrCat("\"", EscapedForCpp(text), "\"");
  if (text.find('\0') == text.npos) return quoted;
  return StrCat("std::string_view(", quoted, ", ", text.size(), ")");
}

std::string Literal(int64_t number) {
  return number == INT64_MIN ? "INT64_MIN" : StrCat(number);
}

std::string Literal(float number) {
  if (std::isnan(number)) return std::signbit(number) ? "-NAN" : "NAN";
  if (std::isinf(number)) return number < 0 ? "-INFINITY" : "INFINITY";
  const std::string digits = cli::ToText(number);
  return digits + (digits.find_first_of(".e") == digits.npos ? ".0F" : "F");
}

std::string Literal(ElementType type) {
  return StrCat("k", kTypes[static_cast<size_t>(type)].name);
}

std::string Literal(ValueType type) {
  if (type.is_tensor()) return StrCat("{", Literal(type.element), "}");
  return StrCat("{.element = ", Literal(type.element),
                type.is_map() ? ", .map_key = " + Literal(type.map_key) : "",
                type.sequence ? ", .sequence = true" : "",
                type.optional ? ", .optional = true" : "", "}");
}

std::string_view StorageType(ElementType type) {
  return kTypes[static_cast<size_t>(type)].storage;
}

}  // namespace tenon::compile

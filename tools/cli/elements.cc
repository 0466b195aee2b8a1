#include "tools/cli/elements.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string_view>

#include "ops/cpu/convert/convert.h"
#include "runtime/text.h"
#include "runtime/utf8.h"

namespace tenon::cli {
namespace {

using enum ElementType;

template <typename T>
T ConvertedAt(const Tensor& tensor, int64_t offset) {
  T value;
  cpu::Convert(tensor.type(), tensor.raw() + offset * SizeOf(tensor.type()),
               kElementTypeOf<T>, &value, 1);
  return value;
}

// std::to_chars would bring tables as large as a whole minimal program.
std::string Shortest(double value, bool is_float32) {
  if (!std::isfinite(value)) return StrCat(value);
  char text[32];
  int decimals = -1;
  do {
    std::snprintf(text, sizeof text, "%.*e", ++decimals, value);
  } while (value != (is_float32 ? std::strtof(text, nullptr)
                                : std::strtod(text, nullptr)));
  const auto exponent =
      static_cast<int>(std::strtol(std::strchr(text, 'e') + 1, nullptr, 10));
  if (exponent >= -4 && exponent < (is_float32 ? 7 : 16)) {
    std::snprintf(text, sizeof text, "%.*f", std::max(decimals - exponent, 0),
                  value);
  }
  return text;
}

std::string Text(bool value) { return value ? "true" : "false"; }
std::string Text(int64_t value) { return StrCat(value); }
std::string Text(uint64_t value) { return StrCat(value); }
std::string Text(float value) { return Shortest(value, true); }
std::string Text(double value) { return Shortest(value, false); }

std::string Text(const std::string& value) {
  const bool is_text = FromUtf8(value).has_value();
  std::string quoted = "\"";
  for (const char letter : value) {
    const auto byte = static_cast<uint8_t>(letter);
    const size_t special = std::string_view("\"\\\n\r\t").find(letter);
    char escape[5] = {letter};
    if (special != std::string_view::npos) {
      std::snprintf(escape, sizeof escape, "\\%c", "\"\\nrt"[special]);
    } else if (byte < ' ' || byte == 0x7F || (byte > 0x7F && !is_text)) {
      std::snprintf(escape, sizeof escape, "\\x%02x", byte);
    }
    quoted += escape;
  }
  return quoted += '"';
}

template <typename T>
std::string ComplexAt(const Tensor& tensor, int64_t offset) {
  const auto [real, imaginary] = tensor.data<Complex<T>>()[offset];
  return StrCat(Text(real), std::signbit(imaginary) ? "" : "+", Text(imaginary),
                "j");
}

}  // namespace

Element ElementAt(const Tensor& tensor, int64_t offset) {
  switch (tensor.type()) {
    case kBool:
      return tensor.data<bool>()[offset];
    case kUint64:
      return tensor.data<uint64_t>()[offset];
    case kFloat64:
      return tensor.data<double>()[offset];
    case kString:
      return std::string(tensor.data<std::string_view>()[offset]);
    case kComplex64:
      return ComplexAt<float>(tensor, offset);
    case kComplex128:
      return ComplexAt<double>(tensor, offset);
    default:
      if (IsFloat(tensor.type())) return ConvertedAt<float>(tensor, offset);
      return ConvertedAt<int64_t>(tensor, offset);
  }
}

std::string ToText(const Element& element) {
  return std::visit([](const auto& value) { return Text(value); }, element);
}

Shape IndexAt(const Shape& shape, int64_t offset) {
  Shape index(shape.size());
  for (size_t axis = shape.size(); axis-- > 0;) {
    index[axis] = offset % shape[axis];
    offset /= shape[axis];
  }
  return index;
}

bool IsReal(ElementType type) {
  return type == kBool || IsInteger(type) || IsFloat(type);
}

bool IsComplex(ElementType type) {
  return type == kComplex64 || type == kComplex128;
}

std::vector<double> AsDoubles(const Tensor& tensor) {
  ElementType part = tensor.type();
  if (IsComplex(part)) part = part == kComplex64 ? kFloat32 : kFloat64;
  std::vector<double> numbers(tensor.bytes() / SizeOf(part));
  if (numbers.empty()) return numbers;
  cpu::Convert(part, tensor.raw(), kFloat64, numbers.data(),
               std::ssize(numbers));
  return numbers;
}

Result<Tensor> Converted(const Tensor& tensor, ElementType type) {
  TENON_ASSIGN(Tensor converted, Tensor::Allocate(type, tensor.shape()));
  cpu::Convert(tensor.type(), tensor.raw(), type, converted.mutable_raw(),
               tensor.size(), {.saturate = false});
  return converted;
}

}  // namespace tenon::cli

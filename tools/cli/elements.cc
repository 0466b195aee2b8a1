#include "tools/cli/elements.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string_view>

#include "ops/shared/narrow_float.h"
#include "runtime/base/text.h"

namespace tenon::cli {
namespace {

using enum ElementType;

// One element at a time, since Convert would be a sixth of a minimal
// program.
uint64_t BitsAt(const Tensor& tensor, ElementType part, int64_t offset) {
  uint64_t bits = 0;
  std::memcpy(&bits, tensor.raw() + offset * SizeOf(part), SizeOf(part));
  return bits;
}

int64_t IntegerOf(ElementType type, uint64_t bits) {
  const bool is_signed = Name(type).starts_with("int");
  const uint64_t sign = is_signed ? uint64_t{1} << (BitsOf(type) - 1) : 0;
  return static_cast<int64_t>((bits ^ sign) - sign);
}

double NumberOf(ElementType type, uint64_t bits) {
  if (type == kUint64) return static_cast<double>(bits);
  if (!IsFloat(type)) return static_cast<double>(IntegerOf(type, bits));
  if (type == kFloat64) return std::bit_cast<double>(bits);
  if (type == kFloat32)
    return std::bit_cast<float>(static_cast<uint32_t>(bits));
  if (type == kFloat8E8M0) return DecodeFloat8E8M0(bits);
  return FloatFormat::Of(type).Decode(bits);
}

// The inverse, for the types that `Converted` makes.
uint64_t BitsFor(ElementType type, double number) {
  if (!IsFloat(type))
    return static_cast<int64_t>(number) & ((1 << BitsOf(type)) - 1);
  if (type == kFloat32)
    return std::bit_cast<uint32_t>(static_cast<float>(number));
  if (type == kFloat8E8M0)
    return EncodeFloat8E8M0(number, false, RoundMode::kUp);
  return FloatFormat::Of(type).Encode(number, false);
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
  const int exponent = std::atoi(std::strchr(text, 'e') + 1);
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
  std::string quoted = "\"";
  for (const char letter : value) {
    if (letter == '"' || letter == '\\') quoted += '\\';
    quoted += letter;
  }
  return Escaped(quoted += '"');
}

template <typename T>
std::string ComplexAt(const Tensor& tensor, int64_t offset) {
  const auto [real, imaginary] = tensor.data<Complex<T>>()[offset];
  return StrCat(Text(real), std::signbit(imaginary) ? "" : "+", Text(imaginary),
                "j");
}

// Calls `visit` with one of Element's alternatives.
template <typename Visit>
auto VisitElement(const Tensor& tensor, int64_t offset, Visit visit) {
  switch (tensor.type()) {
    case kBool:
      return visit(tensor.data<bool>()[offset]);
    case kUint64:
      return visit(tensor.data<uint64_t>()[offset]);
    case kFloat64:
      return visit(tensor.data<double>()[offset]);
    case kString:
      return visit(std::string(tensor.data<std::string_view>()[offset]));
    case kComplex64:
      return visit(ComplexAt<float>(tensor, offset));
    case kComplex128:
      return visit(ComplexAt<double>(tensor, offset));
    default:
      const uint64_t bits = BitsAt(tensor, tensor.type(), offset);
      if (!IsFloat(tensor.type())) return visit(IntegerOf(tensor.type(), bits));
      return visit(static_cast<float>(NumberOf(tensor.type(), bits)));
  }
}

}  // namespace

Element ElementAt(const Tensor& tensor, int64_t offset) {
  return VisitElement(tensor, offset,
                      [](const auto& value) { return Element(value); });
}

std::string TextAt(const Tensor& tensor, int64_t offset) {
  return VisitElement(tensor, offset,
                      [](const auto& value) { return Text(value); });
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

ElementType PartOf(ElementType type) {
  if (!IsComplex(type)) return type;
  return type == kComplex64 ? kFloat32 : kFloat64;
}

std::vector<double> AsDoubles(const Tensor& tensor) {
  const ElementType part = PartOf(tensor.type());
  std::vector<double> numbers(tensor.bytes() / SizeOf(part));
  for (size_t i = 0; i < numbers.size(); ++i)
    numbers[i] = NumberOf(part, BitsAt(tensor, part, i));
  return numbers;
}

Result<Tensor> Converted(const Tensor& tensor, ElementType type) {
  TENON_ASSIGN(Tensor converted, Tensor::Allocate(type, tensor.shape()));
  std::byte* element = converted.mutable_raw();
  for (const double number : AsDoubles(tensor)) {
    const uint64_t bits = BitsFor(type, number);
    std::memcpy(element, &bits, SizeOf(type));
    element += SizeOf(type);
  }
  return converted;
}

}  // namespace tenon::cli

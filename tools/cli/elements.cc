#include "tools/cli/elements.h"

#include <fmt/format.h>

#include <string_view>

#include "ops/cpu/convert/convert.h"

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

template <typename T>
std::string ComplexAt(const Tensor& tensor, int64_t offset) {
  const auto [real, imaginary] = tensor.data<Complex<T>>()[offset];
  return fmt::format("{}{:+}j", real, imaginary);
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
  if (const auto* text = std::get_if<std::string>(&element)) {
    return fmt::format("{:?}", *text);
  }
  return std::visit([](const auto& value) { return fmt::format("{}", value); },
                    element);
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

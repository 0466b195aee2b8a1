#include "ops/tensor/number_text.h"

#include <charconv>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <system_error>

#include "runtime/text.h"

namespace tenon::ops {
namespace {

template <typename T>
T Load(ElementType type, const void* element) {
  T number;
  cpu::Convert(type, element, kElementTypeOf<T>, &number, 1);
  return number;
}

template <typename T>
std::string PrintFloat(T number) {
  if (std::isnan(number)) return "NaN";
  if (std::isinf(number)) return number < 0 ? "-INF" : "INF";
  char text[352];  // The smallest float64 has 324 digits after the point.
  return {text,
          std::to_chars(text, std::end(text), number, std::chars_format::fixed)
              .ptr};
}

// Whether the whole text is a T. If so, stores it as `type`.
template <typename T>
bool ParseAs(std::string_view text, ElementType type,
             cpu::ConvertOptions options, void* element) {
  T number;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end()) return false;
  cpu::Convert(kElementTypeOf<T>, &number, type, element, 1, options);
  return true;
}

}  // namespace

std::string PrintNumber(ElementType type, const void* element) {
  if (type == ElementType::kFloat64)
    return PrintFloat(Load<double>(type, element));
  if (IsFloat(type)) return PrintFloat(Load<float>(type, element));
  if (type == ElementType::kUint64)
    return StrCat(Load<uint64_t>(type, element));
  return StrCat(Load<int64_t>(type, element));
}

Status ParseNumber(std::string_view text, ElementType type,
                   cpu::ConvertOptions options, void* element) {
  const bool has_plus = text.starts_with('+') && !text.starts_with("+-");
  const std::string_view digits = text.substr(has_plus ? 1 : 0);
  // Going through float64 would lose a large integer's low bits, and would
  // round a float32 twice.
  if (IsInteger(type) && (ParseAs<int64_t>(digits, type, options, element) ||
                          ParseAs<uint64_t>(digits, type, options, element))) {
    return Ok();
  }
  if (type == ElementType::kFloat32 &&
      ParseAs<float>(digits, type, options, element)) {
    return Ok();
  }
  if (ParseAs<double>(digits, type, options, element)) return Ok();
  return Invalid("cannot cast \"", text, "\" to ", type,
                 ": it is not a number within the range of float64");
}

}  // namespace tenon::ops

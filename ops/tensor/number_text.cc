#include "ops/tensor/number_text.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <system_error>

#include "ops/cpu/convert/float_text.h"
#include "runtime/text.h"

namespace tenon::ops {
namespace {

template <typename T>
T Load(ElementType type, const void* element) {
  T number;
  cpu::Convert(type, element, kElementTypeOf<T>, &number, 1);
  return number;
}

std::string PrintFloat(double number, bool is_float32) {
  if (std::isnan(number)) return "NaN";
  if (std::isinf(number)) return number < 0 ? "-INF" : "INF";
  return cpu::ShortestText(number, is_float32);
}

// Without the spaces around it or a plus sign, which from_chars does not take.
std::string_view Bare(std::string_view text) {
  constexpr std::string_view kSpaces = " \t\n\r";
  text.remove_prefix(std::min(text.find_first_not_of(kSpaces), text.size()));
  text = text.substr(0, text.find_last_not_of(kSpaces) + 1);
  const bool has_plus = text.starts_with('+') && !text.starts_with("+-");
  return text.substr(has_plus ? 1 : 0);
}

// Whether the whole text is an integer T. If so, stores it as `type`.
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
  if (IsFloat(type))
    return PrintFloat(Load<double>(type, element),
                      type != ElementType::kFloat64);
  if (type == ElementType::kUint64)
    return StrCat(Load<uint64_t>(type, element));
  return StrCat(Load<int64_t>(type, element));
}

Status ParseNumber(std::string_view text, ElementType type,
                   cpu::ConvertOptions options, void* element) {
  const std::string_view digits = Bare(text);
  // Going through float64 would lose a large integer's low bits, and would
  // round a float32 twice.
  if (IsInteger(type) && (ParseAs<int64_t>(digits, type, options, element) ||
                          ParseAs<uint64_t>(digits, type, options, element))) {
    return Ok();
  }
  if (const auto number =
          cpu::ParseFloat(digits, type == ElementType::kFloat32)) {
    cpu::Convert(ElementType::kFloat64, &*number, type, element, 1, options);
    return Ok();
  }
  return Invalid("cannot cast \"", text, "\" to ", type,
                 ": it is not a number");
}

}  // namespace tenon::ops

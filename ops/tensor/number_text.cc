#include "ops/tensor/number_text.h"

#include <algorithm>
#include <charconv>
#include <clocale>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <iterator>
#include <optional>
#include <system_error>

#include "runtime/base/text.h"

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

// Without the spaces around it or a plus sign, which from_chars does not take.
std::string_view Bare(std::string_view text) {
  constexpr std::string_view kSpaces = " \t\n\r";
  text.remove_prefix(std::min(text.find_first_not_of(kSpaces), text.size()));
  text = text.substr(0, text.find_last_not_of(kSpaces) + 1);
  const bool has_plus = text.starts_with('+') && !text.starts_with("+-");
  return text.substr(has_plus ? 1 : 0);
}

// Whether the whole text is a T. If so, stores it as `type`.
template <typename T>
bool ParseInteger(std::string_view text, ElementType type, void* element) {
  T number;
  const auto [end, error] =
      std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return false;
  cpu::Convert(kElementTypeOf<T>, &number, type, element, 1);
  return true;
}

// Every kernel of Cast links this, and std::from_chars would take 35 KB.
std::optional<double> ParseFloat(std::string_view text, bool is_float32) {
  // strtod would take these too, and hexadecimal numbers.
  if (text.empty() || text[0] <= ' ' || text[0] == '+' ||
      text.find_first_of("xX") != text.npos)
    return std::nullopt;
  const std::string terminated(text);
  const locale_t plain = newlocale(LC_ALL_MASK, "C", nullptr);
  char* end = nullptr;
  const double number = is_float32 ? strtof_l(terminated.c_str(), &end, plain)
                                   : strtod_l(terminated.c_str(), &end, plain);
  freelocale(plain);
  if (end != terminated.c_str() + text.size()) return std::nullopt;
  return number;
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
                   ConvertOptions options, void* element) {
  const std::string_view digits = Bare(text);
  // Going through float64 would lose a large integer's low bits, and would
  // round a float32 twice.
  if (IsInteger(type) && (ParseInteger<int64_t>(digits, type, element) ||
                          ParseInteger<uint64_t>(digits, type, element)))
    return Ok();
  if (const auto number = ParseFloat(digits, type == ElementType::kFloat32)) {
    cpu::Convert(ElementType::kFloat64, &*number, type, element, 1, options);
    return Ok();
  }
  return Invalid("cannot cast \"", text, "\" to ", type,
                 ": it is not a number");
}

}  // namespace tenon::ops

#include "ops/tensor/number_text.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <system_error>
#include <type_traits>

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

// Without the spaces around it or a plus sign, which from_chars does not take.
std::string_view Bare(std::string_view text) {
  constexpr std::string_view kSpaces = " \t\n\r";
  text.remove_prefix(std::min(text.find_first_not_of(kSpaces), text.size()));
  text = text.substr(0, text.find_last_not_of(kSpaces) + 1);
  const bool has_plus = text.starts_with('+') && !text.starts_with("+-");
  return text.substr(has_plus ? 1 : 0);
}

// The infinity or zero that a number rounds to if no float64 is near it. Its
// order of magnitude is then in the hundreds, so a rough one tells which.
double BeyondFloat64(std::string_view text) {
  const std::string_view digits = text.substr(0, text.find_first_of("eE"));
  const int64_t point = std::min(digits.find('.'), digits.size());
  const int64_t leading = digits.find_first_of("123456789");
  int64_t exponent = 0;
  if (digits.size() < text.size()) {
    const std::string_view rest = Bare(text.substr(digits.size() + 1));
    // An exponent that is itself out of range leaves this in place.
    exponent = rest.starts_with('-') ? INT64_MIN : INT64_MAX;
    std::from_chars(rest.begin(), rest.end(), exponent);
  }
  const double magnitude = exponent > leading - point ? HUGE_VAL : 0;
  return text.starts_with('-') ? -magnitude : magnitude;
}

// Whether the whole text is a T. If so, stores it as `type`.
template <typename T>
bool ParseAs(std::string_view text, ElementType type,
             cpu::ConvertOptions options, void* element) {
  T number;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error == std::errc::invalid_argument || end != text.end()) return false;
  if (error == std::errc::result_out_of_range) {
    if constexpr (!std::is_same_v<T, double>) return false;
    number = static_cast<T>(BeyondFloat64(text));
  }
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
  const std::string_view digits = Bare(text);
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
                 ": it is not a number");
}

}  // namespace tenon::ops

// Floats as text, whatever the locale. This goes through the C library, since
// std::to_chars and std::from_chars would add 170 KB to a minimal program.

#ifndef TENON_OPS_CPU_CONVERT_FLOAT_TEXT_H_
#define TENON_OPS_CPU_CONVERT_FLOAT_TEXT_H_

#include <optional>
#include <string>
#include <string_view>

namespace tenon::cpu {

// The fewest digits that read back as the same finite number. They have an
// exponent only if that is less than `least_plain` or more than `most_plain`.
std::string ShortestText(double number, bool is_float32, int least_plain = -999,
                         int most_plain = 999);

// A decimal number, or INF or NaN in any case, with no space or plus sign
// before it and nothing after. What is out of range becomes infinity or zero.
std::optional<double> ParseFloat(std::string_view text, bool is_float32);

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_CONVERT_FLOAT_TEXT_H_

#include "ops/cpu/convert/float_text.h"

#include <algorithm>
#include <clocale>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace tenon::cpu {
namespace {

// Puts this thread in the "C" locale while it lasts.
class PlainLocale {
 public:
  PlainLocale()
      : plain_(newlocale(LC_ALL_MASK, "C", nullptr)),
        before_(uselocale(plain_)) {}
  ~PlainLocale() {
    uselocale(before_);
    freelocale(plain_);
  }

 private:
  locale_t plain_;
  locale_t before_;
};

double Read(const char* text, bool is_float32, char** end = nullptr) {
  return is_float32 ? std::strtof(text, end) : std::strtod(text, end);
}

}  // namespace

std::string ShortestText(double number, bool is_float32, int least_plain,
                         int most_plain) {
  const PlainLocale locale;
  char text[352];  // The smallest float64 has 324 digits after the point.
  int too_few = -1;
  int decimals = is_float32 ? 8 : 16;
  while (decimals - too_few > 1) {
    const int middle = (too_few + decimals + 1) / 2;
    std::snprintf(text, sizeof text, "%.*e", middle, number);
    (Read(text, is_float32) == number ? decimals : too_few) = middle;
  }
  std::snprintf(text, sizeof text, "%.*e", decimals, number);
  const int exponent = std::atoi(std::strchr(text, 'e') + 1);
  if (exponent >= least_plain && exponent <= most_plain) {
    std::snprintf(text, sizeof text, "%.*f", std::max(decimals - exponent, 0),
                  number);
  }
  return text;
}

std::optional<double> ParseFloat(std::string_view text, bool is_float32) {
  // strtod would take these too, and hexadecimal numbers.
  if (text.empty() || text[0] <= ' ' || text[0] == '+' ||
      text.find_first_of("xX") != text.npos)
    return std::nullopt;
  const PlainLocale locale;
  const std::string terminated(text);
  char* end = nullptr;
  const double number = Read(terminated.c_str(), is_float32, &end);
  if (end != terminated.c_str() + text.size()) return std::nullopt;
  return number;
}

}  // namespace tenon::cpu

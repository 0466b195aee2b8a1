#include "runtime/text.h"

#include <cstdio>

namespace tenon {

void AppendTo(std::string& out, std::string_view text) { out += text; }

void AppendTo(std::string& out, double number) {
  char digits[32];
  std::snprintf(digits, sizeof digits, "%g", number);
  out += digits;
}

void AppendTo(std::string& out, int64_t number) {
  out += std::to_string(number);
}

void AppendTo(std::string& out, uint64_t number) {
  out += std::to_string(number);
}

void AppendTo(std::string& out, std::span<const int64_t> numbers) {
  out += '[' + StrJoin(numbers, ",") + ']';
}

std::string Concatenate(std::initializer_list<Printable> parts) {
  std::string out;
  for (const Printable& part : parts) part.PrintTo(out);
  return out;
}

}  // namespace tenon

#include "runtime/base/text.h"

#include <algorithm>
#include <cinttypes>
#include <cstdio>

#include "runtime/base/utf8.h"

namespace tenon {
namespace {

// Whether a terminal would act on it, or reorder the text around it.
bool IsControl(char32_t point) {
  return point < ' ' || (point >= 0x7F && point <= 0x9F) ||
         (point >= 0x2028 && point <= 0x202E) ||
         (point >= 0x2066 && point <= 0x2069);
}

template <typename Number>
void AppendFormatted(std::string& out, const char* format, Number number) {
  char digits[32];
  std::snprintf(digits, sizeof digits, format, number);
  out += digits;
}

}  // namespace

void AppendTo(std::string& out, std::string_view text) { out += text; }

void AppendTo(std::string& out, double number) {
  AppendFormatted(out, "%g", number);
}

void AppendTo(std::string& out, int64_t number) {
  AppendFormatted(out, "%" PRId64, number);
}

void AppendTo(std::string& out, uint64_t number) {
  AppendFormatted(out, "%" PRIu64, number);
}

void AppendTo(std::string& out, std::span<const int64_t> numbers) {
  out += StrCat("[", StrJoin(numbers, ","), "]");
}

void Printable::PrintLiteral(std::string& out, const void* text) {
  out += static_cast<const char*>(text);
}

std::string Escaped(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const auto [code, bytes, is_valid] = TakeCharacter(text);
    if (is_valid && !IsControl(code)) {
      out += bytes;
    } else {
      const uint32_t point = is_valid ? code : static_cast<uint8_t>(bytes[0]);
      char escape[12];
      std::snprintf(escape, sizeof escape, point > 0xFF ? "\\u%04x" : "\\x%02x",
                    point);
      out += point == '\n'   ? "\\n"
             : point == '\r' ? "\\r"
             : point == '\t' ? "\\t"
                             : escape;
    }
  }
  return out;
}

std::string ConcatenateEscaped(std::initializer_list<Printable> parts) {
  std::string out;
  for (const Printable& part : parts) {
    const std::string text = Concatenate({part});
    out += part.is_literal() ? text : Escaped(text);
  }
  return out;
}

std::string Concatenate(std::initializer_list<Printable> parts) {
  std::string out;
  for (const Printable& part : parts) part.PrintTo(out);
  return out;
}

}  // namespace tenon

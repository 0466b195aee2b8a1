// Integers are printed by hand. snprintf would add 8 KB to a WebAssembly
// module, and to_chars its tables to every minimal program.

#include "runtime/base/text.h"

#include <algorithm>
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

// \x1b, or \u202e.
void AppendEscape(std::string& out, uint32_t point) {
  out += point > 0xFF ? "\\u" : "\\x";
  for (int shift = point > 0xFF ? 12 : 4; shift >= 0; shift -= 4)
    out += "0123456789abcdef"[point >> shift & 15];
}

}  // namespace

void AppendTo(std::string& out, std::string_view text) { out += text; }

void AppendTo(std::string& out, double number) {
  char digits[32];
  std::snprintf(digits, sizeof digits, "%g", number);
  out += digits;
}

void AppendTo(std::string& out, int64_t number) {
  if (number < 0) out += '-';
  const auto bits = static_cast<uint64_t>(number);
  AppendTo(out, number < 0 ? -bits : bits);
}

void AppendTo(std::string& out, uint64_t number) {
  if (number >= 10) AppendTo(out, number / 10);
  out += static_cast<char>('0' + number % 10);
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
    } else if (is_valid && (code == '\n' || code == '\r' || code == '\t')) {
      out += code == '\n' ? "\\n" : code == '\r' ? "\\r" : "\\t";
    } else {
      AppendEscape(out, is_valid ? code : static_cast<uint8_t>(bytes[0]));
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

#include "runtime/base/utf8.h"

#include <bit>
#include <cstdint>

namespace tenon {
namespace {

constexpr char32_t kLastCode = 0x10FFFF;

size_t EncodedLength(char32_t code) {
  return 1 + (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
}

}  // namespace

Utf8Character FirstCharacter(std::string_view text) {
  const uint8_t lead = text[0];
  if (lead < 0x80) return {lead, text.substr(0, 1), true};
  const Utf8Character malformed{0xFFFD, text.substr(0, 1), false};
  const size_t length = std::countl_one(lead);
  if (length < 2 || length > 4 || length > text.size()) return malformed;
  char32_t code = lead & (0x7F >> length);
  for (size_t i = 1; i < length; ++i) {
    const uint8_t byte = text[i];
    if (byte >> 6 != 0b10) return malformed;
    code = code << 6 | (byte & 0x3F);
  }
  if (length != EncodedLength(code) || code > kLastCode) return malformed;
  return {code, text.substr(0, length), true};
}

void AppendUtf8(std::string& text, char32_t code) {
  constexpr uint8_t kLeads[] = {0, 0xC0, 0xE0, 0xF0};
  size_t rest = EncodedLength(code) - 1;
  text += static_cast<char>(kLeads[rest] | code >> (6 * rest));
  while (rest-- > 0) {
    text += static_cast<char>(0x80 | (code >> (6 * rest) & 0x3F));
  }
}

std::string ToUtf8(std::u32string_view text) {
  std::string bytes;
  for (const char32_t code : text) AppendUtf8(bytes, code);
  return bytes;
}

std::optional<std::u32string> FromUtf8(std::string_view text) {
  std::u32string codes;
  while (!text.empty()) {
    const Utf8Character character = TakeCharacter(text);
    if (!character.is_valid) return std::nullopt;
    codes += character.code;
  }
  return codes;
}

}  // namespace tenon

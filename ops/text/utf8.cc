#include "ops/text/utf8.h"

#include <bit>
#include <cstdint>

namespace tenon::ops {
namespace {

size_t EncodedLength(char32_t code) {
  if (code < 0x80) return 1;
  if (code < 0x800) return 2;
  return code < 0x10000 ? 3 : 4;
}

}  // namespace

Utf8Character FirstCharacter(std::string_view text) {
  const uint8_t lead = text[0];
  if (lead < 0x80) return {lead, text.substr(0, 1)};

  const Utf8Character malformed{0xFFFD, text.substr(0, 1)};
  const size_t length = std::countl_one(lead);
  if (length > 4 || length > text.size()) return malformed;
  char32_t code = lead & (0x7F >> length);
  for (const uint8_t byte : text.substr(1, length - 1)) {
    if (byte >> 6 != 0b10) return malformed;
    code = code << 6 | (byte & 0x3F);
  }
  if (length == 1 || length != EncodedLength(code)) return malformed;
  return {code, text.substr(0, length)};
}

void AppendUtf8(std::string& text, char32_t code) {
  constexpr uint8_t kLeads[] = {0, 0xC0, 0xE0, 0xF0};
  size_t rest = EncodedLength(code) - 1;
  text += static_cast<char>(kLeads[rest] | code >> (6 * rest));
  while (rest-- > 0) {
    text += static_cast<char>(0x80 | (code >> (6 * rest) & 0x3F));
  }
}

}  // namespace tenon::ops

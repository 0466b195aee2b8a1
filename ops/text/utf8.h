// Reads and writes UTF-8 one character at a time.

#ifndef TENON_OPS_TEXT_UTF8_H_
#define TENON_OPS_TEXT_UTF8_H_

#include <string>
#include <string_view>

namespace tenon::ops {

struct Utf8Character {
  // For a byte that starts no well-formed character, U+FFFD.
  char32_t code;
  std::string_view bytes;
};

// `text` is not empty.
Utf8Character FirstCharacter(std::string_view text);

void AppendUtf8(std::string& text, char32_t code);

}  // namespace tenon::ops

#endif  // TENON_OPS_TEXT_UTF8_H_

// Reads and writes UTF-8, which tensors hold. NumPy's files hold UTF-32.

#ifndef TENON_RUNTIME_BASE_UTF8_H_
#define TENON_RUNTIME_BASE_UTF8_H_

#include <optional>
#include <string>
#include <string_view>

namespace tenon {

// Or else one byte that starts no well-formed character, with the code U+FFFD.
struct Utf8Character {
  char32_t code;
  std::string_view bytes;
  bool is_valid;
};

// `text` is not empty.
Utf8Character FirstCharacter(std::string_view text);

// The same, which it also removes from the text.
inline Utf8Character TakeCharacter(std::string_view& text) {
  const Utf8Character first = FirstCharacter(text);
  text.remove_prefix(first.bytes.size());
  return first;
}

void AppendUtf8(std::string& text, char32_t code);

std::string ToUtf8(std::u32string_view text);

// Nothing if `text` is not UTF-8.
std::optional<std::u32string> FromUtf8(std::string_view text);

}  // namespace tenon

#endif  // TENON_RUNTIME_BASE_UTF8_H_

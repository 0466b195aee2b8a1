#include "runtime/base/utf8.h"

#include <algorithm>
#include <bit>
#include <cstdint>

namespace tenon {

std::string ToUtf8(std::u32string_view text) {
  constexpr uint8_t kLeadBits[] = {0x00, 0xc0, 0xe0, 0xf0};
  std::string bytes;
  for (const char32_t point : text) {
    int rest = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    bytes += static_cast<char>(kLeadBits[rest] | (point >> (6 * rest)));
    while (rest-- > 0) {
      bytes += static_cast<char>(0x80 | ((point >> (6 * rest)) & 0x3f));
    }
  }
  return bytes;
}

std::optional<std::u32string> FromUtf8(std::string_view text) {
  std::u32string points;
  for (const uint8_t byte : text) {
    const int ones = std::countl_one(byte);
    if (ones == 1 && !points.empty()) {
      points.back() = (points.back() << 6) | (byte & 0x3f);
    } else {
      points += static_cast<char32_t>(byte & (0x7f >> ones));
    }
  }
  // Each code point has one encoding, so a malformed one cannot come back.
  const bool valid =
      ToUtf8(points) == text &&
      std::ranges::all_of(points, [](char32_t p) { return p <= 0x10ffff; });
  return valid ? std::optional(points) : std::nullopt;
}

}  // namespace tenon

// Converts between UTF-8, which tensors hold, and UTF-32, which NumPy's files
// do.

#ifndef TENON_RUNTIME_BASE_UTF8_H_
#define TENON_RUNTIME_BASE_UTF8_H_

#include <optional>
#include <string>
#include <string_view>

namespace tenon {

std::string ToUtf8(std::u32string_view text);

// Nothing if `text` is not UTF-8.
std::optional<std::u32string> FromUtf8(std::string_view text);

}  // namespace tenon

#endif  // TENON_RUNTIME_BASE_UTF8_H_

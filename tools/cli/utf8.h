// Converts between UTF-8, which tensors hold, and UTF-32, which NumPy does.

#ifndef TENON_TOOLS_CLI_UTF8_H_
#define TENON_TOOLS_CLI_UTF8_H_

#include <optional>
#include <string>
#include <string_view>

namespace tenon::cli {

std::string ToUtf8(std::u32string_view text);

// Nothing if `text` is not UTF-8.
std::optional<std::u32string> FromUtf8(std::string_view text);

}  // namespace tenon::cli

#endif  // TENON_TOOLS_CLI_UTF8_H_

// What the commands say on standard error.

#ifndef TENON_TOOLS_CLI_CONSOLE_H_
#define TENON_TOOLS_CLI_CONSOLE_H_

#include <fmt/base.h>

#include <cstdio>
#include <string>
#include <string_view>
#include <vector>

namespace tenon::cli {

inline void PrintError(std::string_view message) {
  std::fflush(stdout);  // In a shared log, the error comes last.
  fmt::print(stderr, "error: {}\n", message);
}

inline void PrintWarnings(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) {
    fmt::print(stderr, "warning: {}\n", warning);
  }
}

}  // namespace tenon::cli

#endif  // TENON_TOOLS_CLI_CONSOLE_H_

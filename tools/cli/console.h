// How a command starts, reports and ends.

#ifndef TENON_TOOLS_CLI_CONSOLE_H_
#define TENON_TOOLS_CLI_CONSOLE_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/status.h"
#include "runtime/base/text.h"

namespace tenon::cli {

enum ExitStatus : uint8_t { kSuccess = 0, kFailure = 1, kWrongUsage = 2 };

// Undoes the change of folder that `bazel run` makes.
Status ReturnToUsersFolder();

void PrintVerbatim(std::string_view text);

// These escape all but string literals, so no name can act on a terminal.
template <typename... Parts>
void Print(const Parts&... parts) {
  PrintVerbatim(EscapedCat(parts...));
}
template <typename... Parts>
void PrintLine(const Parts&... parts) {
  Print(parts..., "\n");
}

// These go to standard error.
void PrintError(std::string_view message);
void PrintWarnings(const std::vector<std::string>& warnings);

// Prints the error, if it is one.
ExitStatus Report(const Status& status);

// `status`, unless standard output could not be written.
ExitStatus Finish(ExitStatus status);

}  // namespace tenon::cli

#endif  // TENON_TOOLS_CLI_CONSOLE_H_

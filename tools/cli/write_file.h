// Writes a file so that it appears whole or not at all.

#ifndef TENON_TOOLS_CLI_WRITE_FILE_H_
#define TENON_TOOLS_CLI_WRITE_FILE_H_

#include <initializer_list>
#include <string>
#include <string_view>

#include "runtime/base/status.h"

namespace tenon::cli {

// For a path that the user typed. A link, pipe or device is written through.
Status WriteFile(const std::string& path,
                 std::initializer_list<std::string_view> parts);

// For a path that a model chose. Whatever is there is replaced.
Status ReplaceFile(const std::string& path,
                   std::initializer_list<std::string_view> parts);

// With its parents. It may exist.
Status CreateFolders(const std::string& path);

}  // namespace tenon::cli

#endif  // TENON_TOOLS_CLI_WRITE_FILE_H_

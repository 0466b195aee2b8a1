// Saves a run's outputs as .npy files in one folder.

#ifndef TENON_TOOLS_CLI_OUTPUT_FILES_H_
#define TENON_TOOLS_CLI_OUTPUT_FILES_H_

#include <cstddef>
#include <string>
#include <vector>

#include "runtime/base/status.h"
#include "runtime/value.h"
#include "tools/cli/npy.h"

namespace tenon::cli {

// Saves the output at `position` and returns the paths of its files.
//
// A tensor goes to NAME.npy, a sequence's items to NAME@0.npy and on, a map to
// NAME@keys.npy and NAME@values.npy. An empty optional has no file. In NAME,
// "/", "%", "@" and control characters are escaped as in a URL, so no two
// outputs share a file and none leaves the folder. A name too long for a file
// is cut and ends in "@@POSITION".
Result<std::vector<std::string>> SaveOutput(const std::string& folder,
                                            const std::string& name,
                                            size_t position, const Value& value,
                                            NpyWriter write);

}  // namespace tenon::cli

#endif  // TENON_TOOLS_CLI_OUTPUT_FILES_H_

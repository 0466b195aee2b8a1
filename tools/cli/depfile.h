// Tells Make or Ninja which files a compiled model comes from.

#ifndef TENON_TOOLS_CLI_DEPFILE_H_
#define TENON_TOOLS_CLI_DEPFILE_H_

#include <string>

#include "runtime/base/status.h"
#include "tools/compile/compile.h"

namespace tenon::cli {

// Writes a rule by which NAME.h depends on the model's file and on its external
// data.
Status WriteDepfile(const compile::Arguments& arguments,
                    const std::string& path);

}  // namespace tenon::cli

#endif  // TENON_TOOLS_CLI_DEPFILE_H_

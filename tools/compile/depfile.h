// Tells a build system which files a compiled model was made from.

#ifndef TENON_TOOLS_COMPILE_DEPFILE_H_
#define TENON_TOOLS_COMPILE_DEPFILE_H_

#include <map>
#include <string>
#include <string_view>

#include "runtime/platform/input_file.h"

namespace tenon::compile {

using FilesRead = std::map<std::string, InputFile::Version>;

// A rule in the syntax of Make.
std::string Depfile(std::string_view target, const FilesRead& files);

}  // namespace tenon::compile

#endif  // TENON_TOOLS_COMPILE_DEPFILE_H_

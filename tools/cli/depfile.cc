#include "tools/cli/depfile.h"

#include <map>
#include <string_view>

#include "frontend/onnx/reader.h"
#include "runtime/base/text.h"
#include "tools/cli/write_file.h"

namespace tenon::cli {
namespace {

std::string EscapedForMake(std::string_view path) {
  std::string escaped;
  for (const char each : path) {
    if (each == ' ' || each == '#') escaped += '\\';
    if (each == '$') escaped += '$';
    escaped += each;
  }
  return escaped;
}

}  // namespace

Status WriteDepfile(const compile::Arguments& arguments,
                    const std::string& path) {
  std::map<std::string, InputFile::Version> files;
  TENON_TRY(
      onnx::ReadModel(arguments.model,
                      {.limits = arguments.session.limits, .files = &files})
          .status());
  std::string rule = EscapedForMake(
      StrCat(arguments.folder, "/", arguments.naming.name, ".h:"));
  for (const auto& [file, version] : files)
    rule += StrCat(" \\\n  ", EscapedForMake(file));
  return WriteFile(path, {rule, "\n"});
}

}  // namespace tenon::cli

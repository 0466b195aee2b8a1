#include "tools/compile/depfile.h"

#include "runtime/base/text.h"

namespace tenon::compile {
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

std::string Depfile(std::string_view target, const FilesRead& files) {
  std::string rule = EscapedForMake(target) + ":";
  for (const auto& [file, version] : files)
    rule += StrCat(" \\\n  ", EscapedForMake(file));
  return rule + "\n";
}

}  // namespace tenon::compile

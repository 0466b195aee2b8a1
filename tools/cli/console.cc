#include "tools/cli/console.h"

#include <unistd.h>

#include <climits>
#include <cstdio>
#include <cstdlib>

namespace tenon::cli {
namespace {

void Write(std::FILE* stream, std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stream);
}

}  // namespace

Status ReturnToUsersFolder() {
  const char* folder = std::getenv("BUILD_WORKING_DIRECTORY");
  char buffer[PATH_MAX];
  if (folder == nullptr || getcwd(buffer, sizeof buffer) == nullptr)
    return Ok();
  // The variable alone is no proof of `bazel run`, since it is inherited.
  const std::string_view current = buffer;
  const std::string_view parent(buffer, current.rfind('/'));
  if (!parent.ends_with(".runfiles") || chdir(folder) == 0) return Ok();
  return IoError("cannot return to ", folder);
}

void PrintVerbatim(std::string_view text) { Write(stdout, text); }

void PrintError(std::string_view message) {
  std::fflush(stdout);  // In a shared log, the error comes last.
  Write(stderr, StrCat("error: ", message, "\n"));
}

void PrintWarnings(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) {
    Write(stderr, StrCat("warning: ", warning, "\n"));
  }
}

ExitStatus Report(const Status& status) {
  if (status.ok()) return kSuccess;
  PrintError(status.message());
  return kFailure;
}

ExitStatus Finish(ExitStatus status) {
  if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return status;
  PrintError("cannot write to standard output");
  return kFailure;
}

}  // namespace tenon::cli

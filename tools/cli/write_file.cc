#include "tools/cli/write_file.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>

#include "runtime/base/text.h"

namespace tenon::cli {
namespace {

bool Write(const std::string& path, const char* mode,
           std::initializer_list<std::string_view> parts) {
  // Past `ulimit -f`, a write then fails, and does not end the process.
  std::signal(SIGXFSZ, SIG_IGN);
  std::FILE* file = std::fopen(path.c_str(), mode);
  if (file == nullptr) return false;
  for (const std::string_view part : parts) {
    if (!part.empty()) std::fwrite(part.data(), 1, part.size(), file);
  }
  const bool written = std::ferror(file) == 0;
  return std::fclose(file) == 0 && written;
}

Status CannotWrite(const std::string& path) {
  const std::string reason = std::strerror(errno);
  return IoError("cannot write ", path, ": ", reason);
}

}  // namespace

Status WriteFile(const std::string& path,
                 std::initializer_list<std::string_view> parts) {
  // A rename would replace a link, pipe or device, such as /dev/stdout.
  if (struct stat info;
      lstat(path.c_str(), &info) == 0 && !S_ISREG(info.st_mode)) {
    return Write(path, "wb", parts) ? Ok() : CannotWrite(path);
  }
  return ReplaceFile(path, parts);
}

Status ReplaceFile(const std::string& path,
                   std::initializer_list<std::string_view> parts) {
  const std::string partial = StrCat(path, ".", getpid(), ".partial");
  std::remove(partial.c_str());
  if (Write(partial, "wbx", parts) &&
      std::rename(partial.c_str(), path.c_str()) == 0) {
    return Ok();
  }
  const Status error = CannotWrite(path);
  std::remove(partial.c_str());
  return error;
}

// std::filesystem would link the C++ library's locales into minimal programs.
Status CreateFolders(const std::string& path) {
  for (size_t end = 1; end <= path.size(); ++end) {
    if (end < path.size() && path[end] != '/') continue;
    const std::string folder = StrCat(std::string_view(path.data(), end), "/");
    if (mkdir(folder.c_str(), 0777) == 0) continue;
    const std::string reason = std::strerror(errno);
    if (access(folder.c_str(), F_OK) != 0)
      return IoError("cannot create ", path, ": ", reason);
  }
  return Ok();
}

}  // namespace tenon::cli

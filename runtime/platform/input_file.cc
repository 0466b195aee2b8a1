#include "runtime/platform/input_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

namespace tenon {

Result<InputFile> InputFile::Open(const std::string& path) {
  if (path.find('\0') != std::string::npos) {
    return Invalid("a path cannot hold a null character");
  }
  InputFile file(path);
  // Without O_NONBLOCK, opening a named pipe would wait for a writer.
  file.descriptor_ = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file.descriptor_ < 0) return file.CannotRead();
  TENON_ASSIGN(file.version_, file.VersionNow());
  return file;
}

InputFile::~InputFile() {
  if (descriptor_ >= 0) close(descriptor_);
}

Status InputFile::ReadInto(std::span<std::byte> target, size_t offset) const {
  while (!target.empty()) {
    const ssize_t count = pread(descriptor_, target.data(), target.size(),
                                static_cast<off_t>(offset));
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) return CannotRead();
    if (count == 0) break;
    target = target.subspan(count);
    offset += count;
  }
  // A write stamps the file before it changes a byte.
  TENON_ASSIGN(const Version now, VersionNow());
  return target.empty() && now == version_ ? Ok() : Changed(path_);
}

Status InputFile::Changed(const std::string& path) {
  return IoError(path, " changed while it was being read");
}

Result<InputFile::Version> InputFile::VersionNow() const {
  struct stat info;
  if (fstat(descriptor_, &info) != 0) return CannotRead();
  if (!S_ISREG(info.st_mode)) {
    return IoError(path_, S_ISDIR(info.st_mode) ? " is a directory, not a file"
                                                : " is not a regular file");
  }
  return Version{info.st_ino, info.st_size, info.st_mtim.tv_sec,
                 info.st_mtim.tv_nsec};
}

Status InputFile::CannotRead() const {
  const char* reason = std::strerror(errno);
  return IoError("cannot read ", path_, ": ", reason);
}

}  // namespace tenon

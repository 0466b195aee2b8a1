#include "runtime/mapped_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

namespace tenon {
namespace {

Status CannotRead(const std::string& path) {
  const char* reason = std::strerror(errno);
  return IoError("cannot read ", path, ": ", reason);
}

Result<std::span<const std::byte>> Map(int descriptor,
                                       const std::string& path) {
  struct stat info;
  if (fstat(descriptor, &info) != 0) return CannotRead(path);
  if (S_ISDIR(info.st_mode)) {
    return IoError(path, " is a directory, not a file");
  }
  if (!S_ISREG(info.st_mode)) return IoError(path, " is not a regular file");
  const auto size = static_cast<size_t>(info.st_size);
  if (size == 0) return std::span<const std::byte>();
  const void* start =
      mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  if (start == MAP_FAILED) return CannotRead(path);
  return std::span(static_cast<const std::byte*>(start), size);
}

}  // namespace

Result<MappedFile> MappedFile::Open(const std::string& path) {
  if (path.find('\0') != std::string::npos) {
    return Invalid("a path cannot hold a null character");
  }
  // Without O_NONBLOCK, opening a named pipe would wait for a writer.
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0) return CannotRead(path);
  const auto bytes = Map(descriptor, path);
  close(descriptor);
  if (!bytes.ok()) return bytes.status();
  return MappedFile(*bytes);
}

MappedFile::~MappedFile() {
  if (!bytes_.empty()) {
    munmap(const_cast<std::byte*>(bytes_.data()), bytes_.size());
  }
}

void MappedFile::Release(std::span<const std::byte> part) const {
  // The same advice about any other memory would erase it.
  if (part.empty() || part.data() < bytes_.data() ||
      part.data() + part.size() > bytes_.data() + bytes_.size()) {
    return;
  }
  const size_t lead = (part.data() - bytes_.data()) % sysconf(_SC_PAGESIZE);
  madvise(const_cast<std::byte*>(part.data()) - lead, lead + part.size(),
          MADV_DONTNEED);
}

}  // namespace tenon

// A whole file, mapped read-only into memory.

#ifndef TENON_RUNTIME_MAPPED_FILE_H_
#define TENON_RUNTIME_MAPPED_FILE_H_

#include <cstddef>
#include <span>
#include <string>
#include <utility>

#include "runtime/status.h"

namespace tenon {

class MappedFile {
 public:
  // An error names the path.
  static Result<MappedFile> Open(const std::string& path);

  MappedFile(MappedFile&& other) noexcept
      : bytes_(std::exchange(other.bytes_, {})) {}
  ~MappedFile();

  std::span<const std::byte> bytes() const { return bytes_; }

  // Stops the pages under `part` of bytes() from counting against the process.
  // They stay readable.
  void Release(std::span<const std::byte> part) const;

 private:
  explicit MappedFile(std::span<const std::byte> bytes) : bytes_(bytes) {}

  std::span<const std::byte> bytes_;
};

}  // namespace tenon

#endif  // TENON_RUNTIME_MAPPED_FILE_H_

// A file that is read while others may write it, as when a model is exported
// over one that is loading. It is never mapped, since touching a page that has
// been cut off raises SIGBUS.

#ifndef TENON_RUNTIME_PLATFORM_INPUT_FILE_H_
#define TENON_RUNTIME_PLATFORM_INPUT_FILE_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <utility>

#include "runtime/base/status.h"

namespace tenon {

// Every error names the path.
class InputFile {
 public:
  // It differs once the file has been written, and between two files.
  struct Version {
    bool operator==(const Version&) const = default;

    uint64_t inode = 0;
    int64_t size = 0;
    int64_t seconds = 0;  // With the next, the time of the last write.
    int64_t nanoseconds = 0;
  };

  static Result<InputFile> Open(const std::string& path);

  InputFile(InputFile&& other) noexcept
      : path_(std::move(other.path_)),
        descriptor_(std::exchange(other.descriptor_, -1)),
        version_(other.version_) {}
  ~InputFile();

  // As they were when it was opened.
  const Version& version() const { return version_; }
  size_t size() const { return version_.size; }

  // It fails if the file has changed since it was opened, so all reads that
  // succeed are of the same contents.
  Status ReadInto(std::span<std::byte> target, size_t offset) const;

  // The error for a file that has changed.
  static Status Changed(const std::string& path);

 private:
  explicit InputFile(const std::string& path) : path_(path) {}

  Result<Version> VersionNow() const;
  Status CannotRead() const;

  std::string path_;
  int descriptor_ = -1;
  Version version_;
};

}  // namespace tenon

#endif  // TENON_RUNTIME_PLATFORM_INPUT_FILE_H_

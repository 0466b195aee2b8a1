// The files of a cache that processes share, and those that it is made from.

#ifndef TENON_RUNTIME_PLATFORM_CACHE_FILE_H_
#define TENON_RUNTIME_PLATFORM_CACHE_FILE_H_

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>

#include "runtime/base/status.h"
#include "runtime/platform/input_file.h"

namespace tenon {

// What the system knows of a file's last change. A program can set the time in
// `version` back, as `cp -p` does, but not `changed`.
struct FileStamp {
  bool operator==(const FileStamp&) const = default;

  // Files are stamped by a clock that ticks, so a second change within one tick
  // leaves the stamp as it is. Returns whether that tick is over, and waits for
  // it if that takes only milliseconds.
  bool AwaitNextTick() const;

  // Whether the last change lies between then and now.
  bool ChangedSince(std::chrono::system_clock::time_point then) const;

  InputFile::Version version;
  uint64_t device = 0;
  int64_t changed = 0;  // In nanoseconds since 1970.
};

// Whether its permissions, and those of its folders, let every user read it.
bool IsPublic(const std::string& path);

// Every error names the path.
class CacheFile {
 public:
  enum class Mode : uint8_t {
    kRead,
    kUpdate,            // It is created if need be.
    kReplace,           // A new one. Those who have the old one open keep that.
    kReplacePrivately,  // The same, and only its owner may read it.
  };

  static Result<CacheFile> Open(const std::string& path, Mode mode);

  CacheFile(CacheFile&& other) noexcept
      : path_(std::move(other.path_)),
        descriptor_(std::exchange(other.descriptor_, -1)),
        is_locked_(other.is_locked_) {}
  ~CacheFile();

  Result<FileStamp> Stamp() const;
  // A write through a shared mapping changes the stamp only if it finds its
  // page clean. So this writes all pages back, and returns whether every later
  // write will show.
  bool StampLaterWrites() const;
  Status ReadInto(std::span<std::byte> target, size_t offset) const;
  Status Write(std::span<const std::byte> bytes, size_t offset) const;

  // The first `bytes`, read-only and shared with other processes. Reading them
  // after the file has been cut short raises SIGBUS.
  Result<std::shared_ptr<std::byte>> Map(size_t bytes) const;

  // Waits until no other CacheFile, in any process, has locked the file. The
  // lock lasts as long as this one. False if the file system has no locks.
  bool Lock();

 private:
  explicit CacheFile(const std::string& path) : path_(path) {}

  Status Cannot(const char* verb) const;

  std::string path_;
  int descriptor_ = -1;
  bool is_locked_ = false;
};

}  // namespace tenon

#endif  // TENON_RUNTIME_PLATFORM_CACHE_FILE_H_

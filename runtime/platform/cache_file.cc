#include "runtime/platform/cache_file.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <cstring>
#include <filesystem>
#include <system_error>
#include <thread>

namespace tenon {
namespace {

constexpr int64_t kNanosecondsInASecond = 1'000'000'000;

}  // namespace

bool FileStamp::AwaitNextTick() const {
  using namespace std::chrono_literals;
  const auto age = std::chrono::system_clock::now().time_since_epoch() -
                   std::chrono::nanoseconds(changed);
  // Some file systems count in seconds, and FAT in twos.
  if (changed % kNanosecondsInASecond == 0) return age > 3s;
  // A file server's clock may be ahead of this machine's.
  if (age < 0s) return false;
  // The kernel's tick is at most 10 ms.
  std::this_thread::sleep_for(25ms - age);
  return true;
}

bool FileStamp::ChangedSince(std::chrono::system_clock::time_point then) const {
  const std::chrono::nanoseconds time(changed);
  return then.time_since_epoch() < time &&
         time <= std::chrono::system_clock::now().time_since_epoch();
}

bool IsPublic(const std::string& path) {
  std::error_code error;
  std::filesystem::path part = std::filesystem::canonical(path, error);
  if (error) return false;
  for (mode_t needed = S_IROTH; part.has_relative_path(); needed = S_IXOTH) {
    struct stat info;
    if (stat(part.c_str(), &info) != 0 || (info.st_mode & needed) == 0)
      return false;
    part = part.parent_path();
  }
  return true;
}

Result<CacheFile> CacheFile::Open(const std::string& path, Mode mode) {
  if (path.find('\0') != std::string::npos)
    return Invalid("a path cannot hold a null character");
  // Without O_NONBLOCK, opening a named pipe would wait for its other end.
  int flags = O_CLOEXEC | O_NONBLOCK;
  flags |= mode == Mode::kRead ? O_RDONLY : O_RDWR | O_CREAT | O_NOFOLLOW;
  if (mode == Mode::kReplace || mode == Mode::kReplacePrivately) {
    unlink(path.c_str());
    flags |= O_EXCL;
  }
  CacheFile file(path);
  file.descriptor_ =
      open(path.c_str(), flags, mode == Mode::kReplacePrivately ? 0600 : 0666);
  if (file.descriptor_ < 0)
    return file.Cannot(mode == Mode::kRead ? "read" : "write");
  return file;
}

CacheFile::~CacheFile() {
  if (descriptor_ < 0) return;
  // Closing would leave it to the child of a fork.
  if (is_locked_) flock(descriptor_, LOCK_UN);
  close(descriptor_);
}

Result<FileStamp> CacheFile::Stamp() const {
  struct stat info;
  if (fstat(descriptor_, &info) != 0) return Cannot("read");
  if (!S_ISREG(info.st_mode)) return IoError(path_, " is not a regular file");
  return FileStamp{
      {info.st_ino, info.st_size, info.st_mtim.tv_sec, info.st_mtim.tv_nsec},
      info.st_dev,
      info.st_ctim.tv_sec * kNanosecondsInASecond + info.st_ctim.tv_nsec};
}

bool CacheFile::StampLaterWrites() const {
  struct statfs system;
  if (fstatfs(descriptor_, &system) != 0) return false;
  // These keep files in memory alone, and so never clean a page.
  for (const uint32_t kind :
       std::array<uint32_t, 3>{TMPFS_MAGIC, RAMFS_MAGIC, HUGETLBFS_MAGIC}) {
    if (static_cast<uint32_t>(system.f_type) == kind) return false;
  }
  // A read-only file system may have no such call.
  return fdatasync(descriptor_) == 0 || (system.f_flags & ST_RDONLY) != 0;
}

Status CacheFile::ReadInto(std::span<std::byte> target, size_t offset) const {
  while (!target.empty()) {
    const ssize_t count = pread(descriptor_, target.data(), target.size(),
                                static_cast<off_t>(offset));
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) return Cannot("read");
    if (count == 0) return IoError(path_, " is cut short");
    target = target.subspan(count);
    offset += count;
  }
  return Ok();
}

Status CacheFile::Write(std::span<const std::byte> bytes, size_t offset) const {
  while (!bytes.empty()) {
    const ssize_t count = pwrite(descriptor_, bytes.data(), bytes.size(),
                                 static_cast<off_t>(offset));
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) return Cannot("write");
    bytes = bytes.subspan(count);
    offset += count;
  }
  return Ok();
}

Result<std::shared_ptr<std::byte>> CacheFile::Map(size_t bytes) const {
  void* const start =
      mmap(nullptr, bytes, PROT_READ, MAP_PRIVATE, descriptor_, 0);
  if (start == MAP_FAILED) return Cannot("map");
  return std::shared_ptr<std::byte>(
      static_cast<std::byte*>(start),
      [bytes](std::byte* mapped) { munmap(mapped, bytes); });
}

bool CacheFile::Lock() {
  do {
    is_locked_ = flock(descriptor_, LOCK_EX) == 0;
  } while (!is_locked_ && errno == EINTR);
  return is_locked_;
}

Status CacheFile::Cannot(const char* verb) const {
  const char* reason = std::strerror(errno);
  return IoError("cannot ", verb, " ", path_, ": ", reason);
}

}  // namespace tenon

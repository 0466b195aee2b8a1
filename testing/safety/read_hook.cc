#include "testing/safety/read_hook.h"

#include <sys/types.h>

#include <chrono>
#include <filesystem>
#include <fstream>

namespace tenon {
namespace {

namespace fs = std::filesystem;

int reads_left = -1;
const std::function<void()>* action = nullptr;

}  // namespace

bool InterruptRead(int reads, const std::function<void()>& act,
                   const std::function<void()>& work) {
  reads_left = reads;
  action = &act;
  work();
  action = nullptr;
  return reads_left < 0;
}

void CutShort(const std::string& path) { fs::resize_file(path, 0); }

void RewriteInPlace(const std::string& path) {
  const fs::file_time_type written = fs::last_write_time(path);
  std::fstream(path) << std::string(fs::file_size(path), '\1');
  // The file system's clock may not have ticked since the test made the file.
  fs::last_write_time(path, written + std::chrono::seconds(1));
}

void ReplaceByRenaming(const std::string& path) {
  std::ofstream(path + ".new") << std::string(fs::file_size(path), '\1');
  fs::rename(path + ".new", path);
}

// The linker's --wrap gives these their names.
// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier)
extern "C" ssize_t __real_pread(int file, void* target, size_t bytes, off_t at);
extern "C" ssize_t __wrap_pread(int file, void* target, size_t bytes,
                                off_t at) {
  if (action != nullptr && reads_left-- == 0) (*action)();
  return __real_pread(file, target, bytes, at);
}
// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)

}  // namespace tenon

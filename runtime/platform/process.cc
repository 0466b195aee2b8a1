#include "runtime/platform/process.h"

#include <unistd.h>

#include <climits>
#include <cstdlib>

namespace tenon {

std::string_view EnvironmentVariable(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::optional<std::string> ProgramFolder() {
  char path[PATH_MAX];
  const ssize_t size = readlink("/proc/self/exe", path, sizeof path);
  if (size < 0) return std::nullopt;
  return std::string(path, std::string_view(path, size).rfind('/') + 1);
}

std::optional<uint64_t> RandomSeed() {
  uint64_t bits = 0;
  if (getentropy(&bits, sizeof bits) != 0) return std::nullopt;
  return bits;
}

}  // namespace tenon

#include "runtime/platform/cpu_count.h"

#include <sched.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "runtime/base/shape.h"

namespace tenon {
namespace {

// The start of a file, or nothing if there is none.
std::string Head(const std::string& path) {
  std::FILE* file = std::fopen(path.c_str(), "re");
  if (file == nullptr) return "";
  std::string text(4096, '\0');
  text.resize(std::fread(text.data(), 1, text.size(), file));
  std::fclose(file);
  return text;
}

// `limit` is "QUOTA PERIOD". No limit is written as a quota of "max" or -1.
void Tighten(std::optional<int>& cpus, const std::string& limit) {
  char* rest = nullptr;
  const int64_t quota = std::strtoll(limit.c_str(), &rest, 10);
  const int64_t period = std::strtoll(rest, nullptr, 10);
  if (quota <= 0 || period <= 0) return;
  cpus = std::min<int64_t>(cpus.value_or(CPU_SETSIZE), CeilDiv(quota, period));
}

std::string OwnGroup() {
  const std::string groups = "\n" + Head("/proc/self/cgroup");
  const size_t line = groups.find("\n0::");
  if (line == std::string::npos) return "";
  const size_t start = line + 4;
  return groups.substr(start, groups.find('\n', start) - start);
}

}  // namespace

std::optional<int> CpuQuota(const std::string& root, std::string group) {
  std::optional<int> cpus;
  Tighten(cpus, Head(root + "/cpu/cpu.cfs_quota_us") +
                    Head(root + "/cpu/cpu.cfs_period_us"));
  while (true) {
    Tighten(cpus, Head(root + group + "/cpu.max"));
    const size_t slash = group.rfind('/');
    if (slash == std::string::npos) return cpus;
    group.resize(slash);
  }
}

int AvailableCpus() {
  cpu_set_t mask;
  const int cpus =
      sched_getaffinity(0, sizeof mask, &mask) == 0 ? CPU_COUNT(&mask) : 1;
  return std::min(cpus, CpuQuota("/sys/fs/cgroup", OwnGroup()).value_or(cpus));
}

}  // namespace tenon

#include "runtime/platform/cpu_count.h"

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "runtime/base/shape.h"
#include "runtime/base/text.h"

namespace tenon {
namespace {

// The start of a file, or nothing if there is none.
std::string Head(const std::string& path) {
  std::FILE* file = std::fopen(path.c_str(), "re");
  if (file == nullptr) return "";
  char text[16384];
  const size_t length = std::fread(text, 1, sizeof text, file);
  std::fclose(file);
  return {text, length};
}

// `limit` is "QUOTA PERIOD". No limit is written as a quota of "max" or -1.
void Tighten(std::optional<int>& cpus, const std::string& limit) {
  char* rest = nullptr;
  const int64_t quota = std::strtoll(limit.c_str(), &rest, 10);
  const int64_t period = std::strtoll(rest, nullptr, 10);
  if (quota <= 0 || period <= 0) return;
  cpus = std::min<int64_t>(cpus.value_or(CPU_SETSIZE), CeilDiv(quota, period));
}

// The path at the end of the line that has `controllers`, or the root's.
std::string GroupOf(const std::string& groups, const char* controllers) {
  const size_t start = groups.find('/', groups.find(controllers));
  if (start == std::string::npos) return "";
  return groups.substr(start, groups.find('\n', start) - start);
}

// Cuts off the last folder, or returns false.
bool GoUp(std::string& group) {
  const size_t slash = group.rfind('/');
  if (slash == std::string::npos) return false;
  group = group.substr(0, slash);
  return true;
}

}  // namespace

int PhysicalCores(const std::string& root, cpu_set_t mask) {
  int cores = 0;
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (!CPU_ISSET(cpu, &mask)) continue;
    ++cores;
    // Such as "0,8" or "0-3".
    const std::string siblings =
        Head(StrCat(root, "/cpu", cpu, "/topology/thread_siblings_list"));
    for (const char* at = siblings.c_str(); *at != 0;) {
      char* end = nullptr;
      const int64_t first = std::strtoll(at, &end, 10);
      const int64_t last =
          *end == '-' ? std::strtoll(end + 1, &end, 10) : first;
      for (int64_t each = first; each <= last; ++each) CPU_CLR(each, &mask);
      at = *end == ',' ? end + 1 : "";
    }
  }
  return cores;
}

std::optional<int> CpuQuota(const std::string& root,
                            const std::string& groups) {
  std::optional<int> cpus;
  // Version 2 has no controllers in its line.
  std::string group = GroupOf(groups, "::");
  do {
    Tighten(cpus, Head(StrCat(root, group, "/cpu.max")));
  } while (GoUp(group));
  // In version 1, `cpu` has a hierarchy alone or with `cpuacct`. A container
  // may see its own group as the root, which is then found on the way up.
  for (const char* controllers : {":cpu:", ":cpu,", ",cpu:"}) {
    if (group.empty()) group = GroupOf(groups, controllers);
  }
  do {
    const std::string prefix = StrCat(root, "/cpu", group, "/cpu.cfs_");
    Tighten(cpus, StrCat(Head(StrCat(prefix, "quota_us")),
                         Head(StrCat(prefix, "period_us"))));
  } while (GoUp(group));
  return cpus;
}

int AvailableCpus() {
  cpu_set_t mask;
  const int cores = sched_getaffinity(0, sizeof mask, &mask) == 0
                        ? PhysicalCores("/sys/devices/system/cpu", mask)
                        : 1;
  return std::min(
      cores,
      CpuQuota("/sys/fs/cgroup", Head("/proc/self/cgroup")).value_or(cores));
}

}  // namespace tenon

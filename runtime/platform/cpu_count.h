// How many threads this process can really run at once.

#ifndef TENON_RUNTIME_PLATFORM_CPU_COUNT_H_
#define TENON_RUNTIME_PLATFORM_CPU_COUNT_H_

#include <optional>
#include <string>

namespace tenon {

// The CPUs in the affinity mask, capped by the control group's quota.
int AvailableCpus();

// The quota in CPUs, rounded up, of control group `group` under the mount point
// `root`: the tightest on the way up in version 2, or the root's in version 1.
std::optional<int> CpuQuota(const std::string& root, std::string group);

}  // namespace tenon

#endif  // TENON_RUNTIME_PLATFORM_CPU_COUNT_H_

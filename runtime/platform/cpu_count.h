// How many threads this process can really run at once.

#ifndef TENON_RUNTIME_PLATFORM_CPU_COUNT_H_
#define TENON_RUNTIME_PLATFORM_CPU_COUNT_H_

#include <sched.h>

#include <optional>
#include <string>

namespace tenon {

// The physical cores in the affinity mask, capped by the control group's quota.
// A core's second hardware thread would only share its FMA units and caches.
int AvailableCpus();

// The cores that the CPUs of `mask` lie on. `root` is /sys/devices/system/cpu.
int PhysicalCores(const std::string& root, cpu_set_t mask);

// The tightest quota on the way up from a control group, in CPUs and rounded
// up. `groups` is the text of /proc/self/cgroup, and `root` is /sys/fs/cgroup.
std::optional<int> CpuQuota(const std::string& root, const std::string& groups);

}  // namespace tenon

#endif  // TENON_RUNTIME_PLATFORM_CPU_COUNT_H_

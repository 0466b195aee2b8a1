// Asks for memory that a loop will soon read.

#ifndef TENON_OPS_CPU_PREFETCH_AHEAD_H_
#define TENON_OPS_CPU_PREFETCH_AHEAD_H_

#include <cstdint>

namespace tenon::cpu {

// Into the second-level cache. That element may lie beyond the array, so no
// pointer is moved to it.
[[gnu::always_inline]] inline void PrefetchAhead(const float* from,
                                                 int64_t elements) {
  const uintptr_t address =
      reinterpret_cast<uintptr_t>(from) + elements * sizeof(float);
  __builtin_prefetch(reinterpret_cast<const void*>(address), 0, 2);
}

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_PREFETCH_AHEAD_H_

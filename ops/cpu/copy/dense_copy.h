// Copies a run of bytes on all threads.

#ifndef TENON_OPS_CPU_COPY_DENSE_COPY_H_
#define TENON_OPS_CPU_COPY_DENSE_COPY_H_

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "runtime/thread_pool.h"

namespace tenon::cpu {

// The runs are either apart or the same, as when a kernel works in place.
inline void DenseCopy(const std::byte* source, std::byte* target, size_t bytes,
                      ThreadPool& pool) {
  constexpr int64_t kGrain = 1 << 16;
  if (source == target) return;
  pool.ForEachRange(bytes, kGrain, [=](int64_t begin, int64_t end) {
    std::memcpy(target + begin, source + begin, end - begin);
  });
}

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_COPY_DENSE_COPY_H_

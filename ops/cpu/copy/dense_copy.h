// Copies a run of bytes on all threads.

#ifndef TENON_OPS_CPU_COPY_DENSE_COPY_H_
#define TENON_OPS_CPU_COPY_DENSE_COPY_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "runtime/thread_pool.h"

namespace tenon::cpu {

// memcpy, but for one trap. glibc copies a long run with one instruction, which
// on AMD's cores is eight times slower if the target lies just past the source
// within a page.
inline void CopyBytes(std::byte* target, const std::byte* source,
                      size_t bytes) {
  constexpr size_t kPage = 4096, kShort = 2048, kNear = 64;
  const size_t lead = (reinterpret_cast<uintptr_t>(target) -
                       reinterpret_cast<uintptr_t>(source)) %
                      kPage;
  const size_t piece = lead > 0 && lead < kNear ? kShort : bytes;
  for (size_t done = 0; done < bytes; done += piece)
    std::memcpy(target + done, source + done, std::min(piece, bytes - done));
}

// The runs are either apart or the same, as when a kernel works in place.
inline void DenseCopy(const std::byte* source, std::byte* target, size_t bytes,
                      ThreadPool& pool) {
  constexpr int64_t kGrain = 1 << 16;
  if (source == target) return;
  pool.ForEachRange(bytes, kGrain, [=](int64_t begin, int64_t end) {
    CopyBytes(target + begin, source + begin, end - begin);
  });
}

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_COPY_DENSE_COPY_H_

#include "ops/cpu/gemm/weight_panels.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdint>

#include "ops/cpu/wide_loop.h"
#include "runtime/base/shape.h"

namespace tenon::cpu {

bool AllFinite(const float* values, int64_t count) {
  constexpr int32_t kExponent = 0x7f800000;
  int32_t largest = 0;
  RunWide([&] {
    int32_t exponent = 0;
#pragma clang loop interleave_count(2) unroll(disable)
    for (int64_t i = 0; i < count; ++i)
      exponent =
          std::max(exponent, std::bit_cast<int32_t>(values[i]) & kExponent);
    largest = exponent;
  });
  return largest != kExponent;
}

bool PackWeightPanels(const PackSource<float>& source, float* packed,
                      ThreadPool& pool, PanelFormat format) {
  const int64_t depth = source.runs * source.run_length, width = format.width;
  std::atomic<bool> finite = true;
  pool.ForEachRange(source.columns, width * GrainFor(width * depth),
                    [&](int64_t begin, int64_t end) {
                      // A panel at a time, while it is in the cache.
                      for (; begin < end; begin += width) {
                        const int64_t columns = std::min(width, end - begin);
                        PackPanels(source, format, begin, begin + columns,
                                   packed);
                        if (!AllFinite(packed + begin * depth,
                                       RoundUp(columns, format.lanes) * depth))
                          finite.store(false, std::memory_order_relaxed);
                      }
                    });
  return finite;
}

}  // namespace tenon::cpu

// Shares a convolution of 8-bit integers by Winograd's method among threads.

#ifndef TENON_OPS_CPU_QUANTIZED_WINOGRAD_H_
#define TENON_OPS_CPU_QUANTIZED_WINOGRAD_H_

#include <cstddef>
#include <cstdint>

#include "ops/cpu/quantized/block_sums.h"
#include "ops/cpu/quantized/byte_array.h"
#include "ops/cpu/quantized/byte_windows.h"
#include "ops/cpu/quantized/scaling.h"
#include "ops/cpu/quantized/weights.h"
#include "ops/shared/window.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {

class IntegerWinograd {
 public:
  // Whether it applies, and is faster than the direct method.
  static bool Suits(const Window& window, const WeightLayout& layout);

  IntegerWinograd(const Window& window, const WeightLayout& layout);
  IntegerWinograd(const IntegerWinograd&) = delete;

  uint64_t ScratchBytes(int threads) const { return threads * ThreadBytes(); }

  void Run(ByteArray input, int32_t zero_point, const PackedWeights& filters,
           const IntegerOutput& output, std::byte* scratch,
           ThreadPool& pool) const;

 private:
  uint64_t ThreadBytes() const;

  const Window& window_;
  const WeightLayout& layout_;
  Window tiles_;
  int64_t block_tiles_;
  ByteWindows windows_;  // Those of `tiles_`.
};

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_QUANTIZED_WINOGRAD_H_

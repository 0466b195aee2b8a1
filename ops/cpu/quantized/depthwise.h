// Shares a depthwise convolution of 8-bit integers among threads.

#ifndef TENON_OPS_CPU_QUANTIZED_DEPTHWISE_H_
#define TENON_OPS_CPU_QUANTIZED_DEPTHWISE_H_

#include <cstddef>
#include <cstdint>

#include "ops/cpu/quantized/block_sums.h"
#include "ops/cpu/quantized/byte_array.h"
#include "ops/cpu/quantized/byte_windows.h"
#include "ops/cpu/quantized/scaling.h"
#include "ops/shared/window.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {

// Where the channels fill the kernel's vectors badly, a few neighbouring pixels
// are *joined*: they count as one with more channels, and the filters repeat.
class IntegerDepthwise {
 public:
  IntegerDepthwise(const Window& window, int64_t channels, int64_t taps);

  uint64_t ScratchBytes(int threads) const;

  // The output is dense.
  void Run(ByteArray input, int32_t zero_point, PackedWeights filters,
           IntegerOutput output, std::byte* scratch, ThreadPool& pool) const;

 private:
  uint64_t SharedBytes() const;
  uint64_t ThreadBytes() const;

  // Points all that has a value a channel at copies for the joined pixels.
  void RepeatChannels(PackedWeights& filters, IntegerOutput& output,
                      std::byte* scratch) const;

  const Window& window_;
  int64_t channels_;
  int64_t taps_;
  ByteWindows windows_;
  int64_t joined_;
};

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_QUANTIZED_DEPTHWISE_H_

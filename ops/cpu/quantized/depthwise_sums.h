// The one-thread kernel under depthwise convolutions of 8-bit integers. It is
// exact, and a sum that outgrows 32 bits wraps.

#ifndef TENON_OPS_CPU_QUANTIZED_DEPTHWISE_SUMS_H_
#define TENON_OPS_CPU_QUANTIZED_DEPTHWISE_SUMS_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "ops/cpu/quantized/block_sums.h"
#include "ops/cpu/quantized/scaling.h"

namespace tenon::cpu {

// Windows of unsigned bytes. Up to kSumColumns bytes after each are read.
struct DepthwiseBlock {
  std::span<const uint8_t* const> starts;
  // Offsets from a window's start.
  std::span<const uint32_t> taps;
  int64_t channels;
  int32_t zero_point;
  // Signed, of shape [taps, channels].
  PackedWeights weights;
};

// How many channels the kernel takes at once.
int64_t DepthwiseLanes();

uint64_t DepthwiseScratchBytes(int64_t taps);

// Each window gives a row of the output. `scratch` starts on a multiple of
// kAlignment.
void ConvolveDepthwise(const DepthwiseBlock& block, const IntegerOutput& output,
                       std::byte* scratch);

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_QUANTIZED_DEPTHWISE_SUMS_H_

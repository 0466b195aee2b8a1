// Scales and shifts each channel of some channel-last pixels, and applies an
// activation while they are in the cache.

#ifndef TENON_OPS_CPU_NORMALIZE_CHANNEL_SCALING_H_
#define TENON_OPS_CPU_NORMALIZE_CHANNEL_SCALING_H_

#include "ops/shared/epilogue.h"

namespace tenon::cpu {

// activation((x - center) * factor + shift), with those three for each channel.
struct ChannelScaling {
  // On the calling thread. Each row is a pixel. The input is dense, and may be
  // the output.
  void Run(const float* input, const FloatBlock& output) const;

  const float* centers = nullptr;  // Null for zeros.
  const float* factors;
  const float* shifts;
  Activation activation;
};

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_NORMALIZE_CHANNEL_SCALING_H_

// The float32 kernel for convolutions with one input and one output channel in
// each group. Its vectors run along the channels.

#ifndef TENON_OPS_CPU_CONV_DEPTHWISE_H_
#define TENON_OPS_CPU_CONV_DEPTHWISE_H_

#include <cstdint>

#include "ops/cpu/conv/window.h"
#include "ops/shared/epilogue.h"

namespace tenon::cpu {

struct Depthwise {
  int64_t channels;
  const float* input;
  // [taps, channels]
  const float* weights;
  float* output;
  Epilogue<float> epilogue;
};

void ConvolveDepthwise(const Depthwise& depthwise, const WindowSpan& span);

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_CONV_DEPTHWISE_H_

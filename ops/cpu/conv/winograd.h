// Winograd's convolution in float32.
//
// It reads the filters as the direct convolution packs them, and transforms a
// few at a time into the cache. Transformed filters are four times as large, so
// keeping them would cost memory, loading time, and bandwidth in every run.

#ifndef TENON_OPS_CPU_CONV_WINOGRAD_H_
#define TENON_OPS_CPU_CONV_WINOGRAD_H_

#include <cstddef>

#include "ops/cpu/conv/winograd_plan.h"
#include "ops/shared/epilogue.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {

struct WinogradOperands {
  const float* input;
  const float* panels;
  float* output;
  // Its residual is not the output.
  Epilogue<float> epilogue;
};

// Returns false if a sum was huge or not finite. The output is then to be
// computed directly, because such a value's rounding spreads over its tile.
bool ConvolveWinograd(const WinogradPlan& plan,
                      const WinogradOperands& operands, std::byte* scratch,
                      ThreadPool& pool);

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_CONV_WINOGRAD_H_

// Winograd's convolution in float32.
//
// It reads the filters as the direct convolution packs them, and transforms a
// few at a time into the cache. Transformed filters are four times as large, so
// keeping them would cost memory, loading time, and bandwidth in every run.

#ifndef TENON_OPS_CPU_CONV_WINOGRAD_H_
#define TENON_OPS_CPU_CONV_WINOGRAD_H_

#include <cstddef>

#include "ops/cpu/conv/conv.h"
#include "ops/cpu/conv/winograd_guard.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {

// Follows the guard's plan, and has it measure the input while that is in the
// cache. The residual is not the output.
void ConvolveWinograd(const WinogradGuard& guard,
                      const ConvOperands<float>& operands, std::byte* scratch,
                      ThreadPool& pool);

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_CONV_WINOGRAD_H_

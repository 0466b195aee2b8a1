// Depthwise convolution for the windows that networks mostly have. A strip of
// outputs along a line stays in registers, so each input is loaded once for all
// the taps of a kernel's row that read it.

#ifndef TENON_OPS_CPU_CONV_DEPTHWISE_STRIPS_H_
#define TENON_OPS_CPU_CONV_DEPTHWISE_STRIPS_H_

#include "ops/cpu/conv/depthwise.h"
#include "ops/cpu/conv/window.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {

// Returns false, having done nothing, if it has no kernel for the operands.
bool ConvolveInStrips(const Depthwise& depthwise, const Window& window,
                      ThreadPool& pool);

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_CONV_DEPTHWISE_STRIPS_H_

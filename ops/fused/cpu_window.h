// A sliding window's attributes, as the CPU takes them.

#ifndef TENON_OPS_FUSED_CPU_WINDOW_H_
#define TENON_OPS_FUSED_CPU_WINDOW_H_

#include <cstdint>
#include <span>

#include "ops/cpu/conv/window.h"
#include "ops/nn/sliding_window.h"
#include "runtime/shape.h"

namespace tenon::ops {

// `input` and `output` are channel-last, and the relation has accepted them.
cpu::Window CpuWindow(const SlidingWindow& window,
                      std::span<const int64_t> kernel, const Shape& input,
                      const Shape& output);

}  // namespace tenon::ops

#endif  // TENON_OPS_FUSED_CPU_WINDOW_H_

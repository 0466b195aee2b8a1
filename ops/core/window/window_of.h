// A sliding window's attributes, as primitives take them.

#ifndef TENON_OPS_CORE_WINDOW_WINDOW_OF_H_
#define TENON_OPS_CORE_WINDOW_WINDOW_OF_H_

#include <cstdint>
#include <span>

#include "ops/core/window/sliding_window.h"
#include "ops/core/window/transposed_window.h"
#include "ops/shared/window.h"
#include "runtime/base/shape.h"

namespace tenon::ops {

// `input` and `output` are channel-last, and the relation has accepted them.
Window WindowOf(const SlidingWindow& window, std::span<const int64_t> kernel,
                const Shape& input, const Shape& output);

// The window slides over `output`, and stops once for each pixel of `input`.
Window WindowOf(const TransposedWindow& window, std::span<const int64_t> kernel,
                const Shape& input, const Shape& output);

}  // namespace tenon::ops

#endif  // TENON_OPS_CORE_WINDOW_WINDOW_OF_H_

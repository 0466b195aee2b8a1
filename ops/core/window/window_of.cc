#include "ops/core/window/window_of.h"

#include <algorithm>

namespace tenon::ops {

Window WindowOf(const SlidingWindow& window, std::span<const int64_t> kernel,
                const Shape& input, const Shape& output) {
  Window result = {.images = input[0]};
  for (size_t i = 0; i < kernel.size(); ++i) {
    WindowAxis axis = {.input = input[i + 1],
                       .output = output[i + 1],
                       .kernel = kernel[i],
                       .stride = window.stride(i),
                       .dilation = window.dilation(i),
                       .pad_begin = window.pad_begin(i),
                       .pad_end = window.pad_end(i)};
    if (window.keeps_size()) {
      const int64_t reach = (axis.output - 1) * axis.stride + axis.span();
      const int64_t padding = std::max<int64_t>(reach - axis.input, 0);
      axis.pad_begin =
          (padding + (window.auto_pad == AutoPad::kSameLower ? 1 : 0)) / 2;
      axis.pad_end = padding - axis.pad_begin;
    }
    result.axes.push_back(axis);
  }
  return result;
}

Window WindowOf(const TransposedWindow& window, std::span<const int64_t> kernel,
                const Shape& input, const Shape& output) {
  Window result = {.images = input[0]};
  for (size_t i = 0; i < kernel.size(); ++i) {
    result.axes.push_back(
        {.input = output[i + 1],
         .output = input[i + 1],
         .kernel = kernel[i],
         .stride = window.sliding.stride(i),
         .dilation = window.sliding.dilation(i),
         .pad_begin = window.PadBegin(i, input[i + 1], kernel[i])});
  }
  return result;
}

}  // namespace tenon::ops

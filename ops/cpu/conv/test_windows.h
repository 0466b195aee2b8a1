// Windows for tests and benchmarks, and a slow, evident walk over their taps.

#ifndef TENON_OPS_CPU_CONV_TEST_WINDOWS_H_
#define TENON_OPS_CPU_CONV_TEST_WINDOWS_H_

#include <cstdint>
#include <vector>

#include "ops/cpu/conv/window.h"

namespace tenon::cpu {

inline WindowAxis Axis(int64_t input, int64_t kernel, int64_t stride = 1,
                       int64_t pad_begin = 0, int64_t pad_end = 0,
                       int64_t dilation = 1) {
  const int64_t room =
      input + pad_begin + pad_end - (kernel - 1) * dilation - 1;
  return {input,    room / stride + 1, kernel, stride,
          dilation, pad_begin,         pad_end};
}

// One square image, padded by half of the kernel.
inline Window SquareWindow(int64_t input, int64_t kernel, int64_t stride) {
  const WindowAxis axis = Axis(input, kernel, stride, kernel / 2, kernel / 2);
  return {1, {axis, axis}};
}

inline int64_t KernelTaps(const Window& window) {
  int64_t taps = 1;
  for (const WindowAxis& axis : window.axes) taps *= axis.kernel;
  return taps;
}

struct PlainTap {
  bool on_input = true;
  bool within_padding = true;
  int64_t pixel = 0;
  // Within its image, with the first axis varying fastest.
  int64_t column_major_pixel = 0;
};

// Every tap of one output pixel's window.
inline std::vector<PlainTap> PlainTaps(const Window& window, int64_t output) {
  std::vector<PlainTap> taps(KernelTaps(window));
  for (size_t index = 0; index < taps.size(); ++index) {
    PlainTap& tap = taps[index];
    int64_t o = output, k = index, stride = 1;
    for (size_t i = window.axes.size(); i-- > 0;) {
      const WindowAxis& axis = window.axes[i];
      const int64_t x = o % axis.output * axis.stride +
                        k % axis.kernel * axis.dilation - axis.pad_begin;
      tap.on_input &= x >= 0 && x < axis.input;
      tap.within_padding &= x < axis.input + axis.pad_end;
      tap.pixel += x * stride;
      tap.column_major_pixel = tap.column_major_pixel * axis.input + x;
      o /= axis.output;
      k /= axis.kernel;
      stride *= axis.input;
    }
    tap.pixel += o * stride;
  }
  return taps;
}

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_CONV_TEST_WINDOWS_H_

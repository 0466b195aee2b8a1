#include "ops/shared/window.h"

#include <algorithm>

namespace tenon {

int64_t Window::input_pixels() const {
  int64_t pixels = 1;
  for (const WindowAxis& axis : axes) pixels *= axis.input;
  return pixels;
}

int64_t Window::output_pixels() const {
  int64_t pixels = 1;
  for (const WindowAxis& axis : axes) pixels *= axis.output;
  return pixels;
}

int64_t Window::most_taps() const {
  int64_t taps = 1;
  for (const WindowAxis& axis : axes) {
    taps *= std::max<int64_t>(std::min(axis.kernel, axis.input), 1);
  }
  return taps;
}

}  // namespace tenon

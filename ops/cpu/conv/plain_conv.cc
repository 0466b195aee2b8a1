#include "ops/cpu/conv/plain_conv.h"

#include <cmath>

#include "ops/cpu/conv/test_windows.h"

namespace tenon::cpu {

template <typename T>
PlainSums ConvolvePlainly(const Window& window, const FilterShape& shape,
                          const std::vector<T>& input,
                          const std::vector<T>& weights) {
  PlainSums plain;
  for (int64_t p = 0; p < window.images * window.output_pixels(); ++p) {
    const std::vector<PlainTap> taps = PlainTaps(window, p);
    for (int64_t m = 0; m < shape.groups * shape.filters; ++m) {
      double sum = 0, mass = 0;
      for (int64_t t = 0; t < shape.taps; ++t) {
        if (!taps[t].on_input) continue;
        const T* const x =
            input.data() +
            (taps[t].pixel * shape.groups + m / shape.filters) * shape.channels;
        const T* const w = weights.data() + m * shape.channels * shape.taps;
        for (int64_t c = 0; c < shape.channels; ++c) {
          const double term = double{x[c]} * w[c * shape.taps + t];
          sum += term;
          mass += std::abs(term);
        }
      }
      plain.sums.push_back(sum);
      plain.masses.push_back(mass);
    }
  }
  return plain;
}

template PlainSums ConvolvePlainly(const Window&, const FilterShape&,
                                   const std::vector<float>&,
                                   const std::vector<float>&);
template PlainSums ConvolvePlainly(const Window&, const FilterShape&,
                                   const std::vector<double>&,
                                   const std::vector<double>&);

}  // namespace tenon::cpu

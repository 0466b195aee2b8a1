// The oracle of the tests of convolutions: a plain loop in float64.

#ifndef TENON_OPS_CPU_CONV_PLAIN_CONV_H_
#define TENON_OPS_CPU_CONV_PLAIN_CONV_H_

#include <vector>

#include "ops/cpu/conv/conv.h"

namespace tenon::cpu {

// For each element of the output, in its order.
struct PlainSums {
  std::vector<double> sums;
  // Of the magnitudes of the terms.
  std::vector<double> masses;
};

template <typename T>
PlainSums ConvolvePlainly(const Window& window, const FilterShape& shape,
                          const std::vector<T>& input,
                          const std::vector<T>& weights);

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_CONV_PLAIN_CONV_H_

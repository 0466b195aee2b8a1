// log(e^a + e^b), which neither overflows nor loses the smaller term.

#ifndef TENON_OPS_MATH_LOG_ADD_EXP_H_
#define TENON_OPS_MATH_LOG_ADD_EXP_H_

#include <cmath>
#include <numbers>

#include "ops/shared/host_device.h"

namespace tenon::ops {

struct LogAddExp {
  TENON_HOST_DEVICE double operator()(double a, double b) const {
    // Equal infinities have no difference.
    if (a == b) return a + std::numbers::ln2;
    return (a > b ? a : b) + std::log1p(std::exp(-std::abs(a - b)));
  }
};

}  // namespace tenon::ops

#endif  // TENON_OPS_MATH_LOG_ADD_EXP_H_

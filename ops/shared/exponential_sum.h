// A sum of exponentials that neither overflows nor underflows.

#ifndef TENON_OPS_SHARED_EXPONENTIAL_SUM_H_
#define TENON_OPS_SHARED_EXPONENTIAL_SUM_H_

#include <cmath>
#include <utility>

#include "ops/shared/extremes.h"
#include "ops/shared/host_device.h"
#include "ops/shared/real.h"

namespace tenon {

// A sum of exponentials as `multiple * e^peak`, where the peak is the largest
// exponent. A peak that is not finite settles the sum, whatever the multiple.
template <typename T>
struct ExponentialSum {
  static ExponentialSum Empty() { return {kLowest<Real<T>>, 0}; }

  friend TENON_HOST_DEVICE ExponentialSum operator+(ExponentialSum a,
                                                    ExponentialSum b) {
    if (b.peak > a.peak || std::isnan(b.peak)) std::swap(a, b);
    if (std::isfinite(b.peak)) {
      a.multiple += b.multiple * std::exp(b.peak - a.peak);
    }
    return a;
  }

  TENON_HOST_DEVICE T Logarithm() const {
    return FromReal<T>(std::isfinite(peak) ? peak + std::log(multiple) : peak);
  }

  Real<T> peak;
  Real<T> multiple;
};

}  // namespace tenon

#endif  // TENON_OPS_SHARED_EXPONENTIAL_SUM_H_

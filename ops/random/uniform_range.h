// Stretches [0, 1) to [low, high). The result stays there even after rounding
// to the output's type, if that has a value there.

#ifndef TENON_OPS_RANDOM_UNIFORM_RANGE_H_
#define TENON_OPS_RANDOM_UNIFORM_RANGE_H_

#include <algorithm>

#include "ops/shared/host_device.h"
#include "ops/shared/rounded_product.h"
#include "runtime/element_type.h"

namespace tenon::ops {

class UniformRange {
 public:
  UniformRange(float low, float high, ElementType type);

  TENON_HOST_DEVICE double operator()(double unit) const {
    return std::clamp(start_ + RoundedProduct(width_, unit), least_, most_);
  }

 private:
  double start_;
  double width_;
  double least_;
  double most_;
};

}  // namespace tenon::ops

#endif  // TENON_OPS_RANDOM_UNIFORM_RANGE_H_

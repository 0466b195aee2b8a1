// The relation that CumSum and CumProd share.

#ifndef TENON_OPS_MATH_CUMULATIVE_RELATION_H_
#define TENON_OPS_MATH_CUMULATIVE_RELATION_H_

#include "ops/core/relations.h"

namespace tenon::ops {

inline Status InferCumulative(const Inference& node, const Fact& x,
                              const Fact& axis) {
  if (Conflict(Product(axis.dims()), 1)) {
    return Invalid("input axis must have one element, but its shape is ",
                   axis.dims());
  }
  if (const std::optional<Shape> known = KnownIntegers(axis)) {
    TENON_TRY(CheckAxis(Axis((*known)[0]), x));
  }
  return InferSameAs(node, x);
}

}  // namespace tenon::ops

#endif  // TENON_OPS_MATH_CUMULATIVE_RELATION_H_

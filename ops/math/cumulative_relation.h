// The relation that CumSum and CumProd share.

#ifndef TENON_OPS_MATH_CUMULATIVE_RELATION_H_
#define TENON_OPS_MATH_CUMULATIVE_RELATION_H_

#include "ops/core/one_element.h"
#include "ops/core/relations.h"

namespace tenon::ops {

inline Status InferCumulative(const Inference& node, const Fact& x,
                              const Fact& axis) {
  TENON_TRY(CheckOneElement("axis", &axis));
  if (const std::optional<Shape> known = KnownIntegers(axis)) {
    TENON_TRY(CheckAxis(Axis((*known)[0]), x));
  }
  return InferSameAs(node, x);
}

inline Result<AxisSplit> SplitAtGivenAxis(const Tensor& x,
                                          const Tensor& given) {
  TENON_ASSIGN(
      const size_t axis,
      ResolveAxis(given.type() == ElementType::kInt32 ? *given.data<int32_t>()
                                                      : *given.data<int64_t>(),
                  x.rank()));
  return SplitAt(x.shape(), axis);
}

}  // namespace tenon::ops

#endif  // TENON_OPS_MATH_CUMULATIVE_RELATION_H_

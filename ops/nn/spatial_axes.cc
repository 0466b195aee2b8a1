#include "ops/nn/spatial_axes.h"

#include <vector>

#include "ops/math/cum_sum_op.h"
#include "ops/shape/shape_op.h"
#include "ops/tensor/constant_of_shape_op.h"

namespace tenon::ops {

ValueId SpatialAxes(Rewriter& rewriter, ValueId x) {
  if (const Fact& fact = rewriter.fact(x); fact.shape) {
    std::vector<int64_t> axes;
    for (size_t axis = 2; axis < fact.rank(); ++axis) axes.push_back(axis);
    return rewriter.Integers(axes);
  }
  // -1, -2 and so on, once for each spatial extent.
  const ValueId extents = rewriter.Emit(ShapeOp{.start = 2}, {x});
  const ValueId steps =
      rewriter.Emit(ConstantOfShapeOp{.value = Tensor::Vector<int64_t>({-1})},
                    {rewriter.Emit(ShapeOp{}, {extents})});
  return rewriter.Emit(CumSumOp{},
                       {steps, rewriter.Constant(Tensor::Scalar<int64_t>(0))});
}

}  // namespace tenon::ops

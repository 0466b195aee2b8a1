// The output inv_std_var of the two simplified layer normalisations.

#ifndef TENON_OPS_CONTRIB_INVERSE_RMS_H_
#define TENON_OPS_CONTRIB_INVERSE_RMS_H_

#include <cstdint>
#include <vector>

#include "ops/core/definition.h"
#include "ops/math/add_op.h"
#include "ops/math/mul_op.h"
#include "ops/math/reciprocal_op.h"
#include "ops/math/sqrt_op.h"
#include "ops/reduce/reduce_mean_op.h"
#include "ops/tensor/cast_op.h"

namespace tenon::ops {

// 1 / sqrt(mean(x * x) + epsilon), in float32.
inline ValueId InverseRms(Rewriter& rewriter, ValueId x,
                          const std::vector<int64_t>& axes, float epsilon) {
  x = rewriter.Emit(CastOp{.to = ElementType::kFloat32}, {x});
  const ValueId mean =
      rewriter.Emit(ReduceMeanOp{},
                    {rewriter.Emit(MulOp{}, {x, x}), rewriter.Integers(axes)});
  const ValueId sum = rewriter.Emit(
      AddOp{}, {mean, rewriter.Constant(Tensor::Scalar(epsilon))});
  return rewriter.Emit(ReciprocalOp{}, {rewriter.Emit(SqrtOp{}, {sum})});
}

}  // namespace tenon::ops

#endif  // TENON_OPS_CONTRIB_INVERSE_RMS_H_

#include <algorithm>
#include <cstddef>
#include <functional>
#include <type_traits>

#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/arithmetic.h"
#include "ops/cpu/elementwise/map.h"
#include "ops/cpu/reduce/reduce.h"
#include "ops/norm/lp_normalization_op.h"
#include "ops/shared/extremes.h"

namespace tenon::ops {

template <typename T>
struct LpNormalizationCpu {
  struct Plan {
    cpu::Reduction reduction;
    cpu::Broadcast division;
    uint64_t scratch_bytes;  // The norms.
  };

  Result<Plan> Reshape(const Call<LpNormalizationOp>& call) const {
    const Shape& shape = call.in.input.shape();
    const size_t axis = call.op.axis.In(shape.size());
    Shape norms = shape;
    norms[axis] = 1;
    return Plan{cpu::Reduction(shape, Shape(1, axis)),
                cpu::Broadcast(shape, {shape, norms}),
                ArrayBytes<T>(Product(norms))};
  }

  Status Run(const Call<LpNormalizationOp>& call, const Plan& plan) const {
    const T* x = call.in.input.data<T>();
    T* y = call.out.output.mutable_data<T>();
    T* norms = reinterpret_cast<T*>(call.scratch);
    if (call.op.p == 1) {
      cpu::ReduceL1(plan.reduction, x, norms, call.pool);
    } else {
      cpu::ReduceL2(plan.reduction, x, norms, call.pool);
    }
    // Dividing by infinity gives the zeros that a norm of 0 calls for.
    std::replace(norms, norms + plan.reduction.outputs(), T{0}, kHighest<T>);
    if constexpr (std::is_same_v<T, float>) {
      cpu::Divide(plan.division, x, norms, y, call.pool);
    } else {
      cpu::Map(plan.division, x, norms, y, call.pool, std::divides<T>());
    }
    return Ok();
  }
};

}  // namespace tenon::ops

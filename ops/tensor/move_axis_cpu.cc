#include "ops/core/kernel.h"
#include "ops/cpu/copy/transpose.h"
#include "ops/tensor/move_axis_op.h"
#include "ops/tensor/permutation.h"

namespace tenon::ops {

struct MoveAxisCpu {
  using Plan = cpu::Transposition;

  Result<Plan> Reshape(const Call<MoveAxisOp>& call) const {
    const Tensor& data = call.in.data;
    const size_t rank = data.rank();
    const Shape permutation = MoveAxisPermutation(
        call.op.source.In(rank), call.op.destination.In(rank), rank);
    return Plan(data.shape(), permutation, SizeOf(data.type()));
  }

  Status Run(const Call<MoveAxisOp>& call, const Plan& plan) const {
    plan.Run(call.in.data.raw(), call.out.moved.mutable_raw(), call.pool);
    return Ok();
  }
};

}  // namespace tenon::ops

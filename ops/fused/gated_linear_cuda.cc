#include "ops/core/kernel.h"
#include "ops/fused/cuda_dense.h"
#include "ops/fused/gated_linear_op.h"

namespace tenon::ops {

template <typename T>
class GatedLinearCuda {
 public:
  using Plan = StackedWeights<T>::Plan;

  Status Create(const Setup<GatedLinearOp>& setup) {
    return weights_.Pack(setup, {&setup.in.w1, &setup.in.w2});
  }

  Result<Plan> Reshape(const Call<GatedLinearOp>& call) const {
    return weights_.PlanAll(call.in.x, call.stream);
  }

  Status Run(const Call<GatedLinearOp>& call, const Plan& plan) const {
    TENON_ASSIGN(const T* const sums,
                 weights_.MultiplyAll(call.in.x, plan, call));
    const Shape y = AsRows(call.out.y.shape());
    const cuda::Finishing<T> gating = {
        .sums = sums,
        .stride = weights_.columns(),
        .epilogue = {.bias = DataOrNull<T>(call.in.b1),
                     .activation = ActivationOf(call.op)},
        .output = call.out.y.mutable_data<T>(),
        .columns = y[1],
        .factors = sums + y[1],
        .factor_bias = DataOrNull<T>(call.in.b2)};
    return cuda::FinishRows<T>({&gating, 1}, y[0], call.stream);
  }

 private:
  StackedWeights<T> weights_;
};

}  // namespace tenon::ops

#include <concepts>

#include "ops/core/kernel.h"
#include "ops/fused/cpu_dense.h"
#include "ops/fused/forked_linear_op.h"

namespace tenon::ops {

template <std::same_as<float> T>
class ForkedLinearCpu {
 public:
  Status Create(const Setup<ForkedLinearOp>& setup) {
    TENON_TRY(weights_[0].Pack(setup, setup.in.w1));
    TENON_TRY(weights_[1].Pack(setup, setup.in.w2));
    return setup.in.w3 != nullptr ? weights_[2].Pack(setup, *setup.in.w3)
                                  : Ok();
  }

  Status Run(const Call<ForkedLinearOp>& call) const {
    const Activation activation = ActivationOf(call.op);
    SmallVector<cpu::DenseLayer> layers = {
        weights_[0].Layer(call.out.y1, call.in.b1, activation),
        weights_[1].Layer(call.out.y2, call.in.b2, activation)};
    if (call.out.y3 != nullptr)
      layers.push_back(weights_[2].Layer(*call.out.y3, call.in.b3, activation));
    cpu::MultiplyForked(RowsOf(call.in.x), layers, call.pool);
    return Ok();
  }

 private:
  DenseWeights weights_[3];
};

}  // namespace tenon::ops

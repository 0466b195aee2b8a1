#include <algorithm>
#include <vector>

#include "ops/core/kernel.h"
#include "ops/fused/cuda_dense.h"
#include "ops/fused/forked_linear_op.h"

namespace tenon::ops {

// Few rows take one product and a pass that parts its sums. With many, that
// pass costs more than the launches that it saves, so each layer has a product.
template <typename T>
class ForkedLinearCuda {
 public:
  struct Plan {
    std::optional<typename StackedWeights<T>::Plan> together;
    std::vector<cuda::MatrixProducts<T>> apart;
    size_t scratch_bytes = 0;
  };

  Status Create(const Setup<ForkedLinearOp>& setup) {
    return weights_.Pack(setup, {&setup.in.w1, &setup.in.w2, setup.in.w3});
  }

  Result<Plan> Reshape(const Call<ForkedLinearOp>& call) const {
    constexpr int64_t kMostSumsTogether = 1 << 20;
    Plan plan;
    if (AsRows(call.in.x.shape())[0] <=
        kMostSumsTogether / weights_.columns()) {
      TENON_ASSIGN(plan.together, weights_.PlanAll(call.in.x, call.stream));
      plan.scratch_bytes = plan.together->scratch_bytes;
      return plan;
    }
    for (const auto& [y, bias] : Layers(call)) {
      TENON_ASSIGN(plan.apart.emplace_back(),
                   cuda::MatrixProducts<T>::Create(
                       weights_.ProductOf(call.in.x, y->shape().back()),
                       call.stream, {.bias = bias != nullptr}));
      plan.scratch_bytes =
          std::max(plan.scratch_bytes, plan.apart.back().scratch_bytes);
    }
    return plan;
  }

  Status Run(const Call<ForkedLinearOp>& call, const Plan& plan) const {
    const T* sums = nullptr;
    if (plan.together) {
      TENON_ASSIGN(sums, weights_.MultiplyAll(call.in.x, *plan.together, call));
    }
    SmallVector<cuda::Finishing<T>> parts;
    int64_t first = 0;
    for (size_t i = 0; const auto& [y, bias] : Layers(call)) {
      const Epilogue<T> epilogue = {.bias = DataOrNull<T>(bias),
                                    .activation = ActivationOf(call.op)};
      T* const output = y->template mutable_data<T>();
      if (plan.together) {
        parts.push_back({sums + first, weights_.columns(), epilogue, output,
                         y->shape().back()});
      } else {
        TENON_TRY(plan.apart[i++].Run(call.in.x.data<T>(), weights_.From(first),
                                      output, /*alpha=*/1, epilogue,
                                      call.scratch, call.stream));
      }
      first += y->shape().back();
    }
    return cuda::FinishRows<T>(parts, AsRows(call.in.x.shape())[0],
                               call.stream);
  }

 private:
  struct Layer {
    Tensor* y;
    const Tensor* bias;
  };

  static SmallVector<Layer> Layers(const Call<ForkedLinearOp>& call) {
    SmallVector<Layer> layers = {{&call.out.y1, call.in.b1},
                                 {&call.out.y2, call.in.b2}};
    if (call.out.y3 != nullptr) layers.push_back({call.out.y3, call.in.b3});
    return layers;
  }

  StackedWeights<T> weights_;
};

}  // namespace tenon::ops

#include "ops/core/kernel.h"
#include "ops/cuda/launch.h"
#include "ops/random/cuda_draws.h"
#include "ops/random/dropout_ratio.h"
#include "ops/random/training_dropout_op.h"

namespace tenon::ops {

template <typename T>
struct TrainingDropoutCuda : CudaSeededKernel<TrainingDropoutOp> {
  Status Run(const Call<TrainingDropoutOp>& call, const Plan& /*plan*/) const {
    TENON_ASSIGN(const double ratio, DropoutRatio(call));
    Draws draws = {};
    // A run that drops nothing does not move the sequence on.
    if (ratio > 0) {
      TENON_ASSIGN(draws, Draw(call));
    }
    const double scale = 1 / (1 - ratio);
    const T* const x = call.in.data.data<T>();
    T* const y = call.out.output.mutable_data<T>();
    bool* const mask = call.out.mask != nullptr
                           ? call.out.mask->mutable_data<bool>()
                           : nullptr;
    return cuda::ForEach(call.stream, Count(call), [=] __device__(int64_t i) {
      const bool keeps = ratio == 0 || draws.Uniform(i) >= ratio;
      y[i] = x[i] * (keeps ? scale : 0);
      if (mask != nullptr) mask[i] = keeps;
    });
  }
};

}  // namespace tenon::ops

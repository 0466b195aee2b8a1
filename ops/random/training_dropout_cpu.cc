#include <algorithm>
#include <cstdint>

#include "ops/core/kernel.h"
#include "ops/random/dropout_ratio.h"
#include "ops/random/seeded_kernel.h"
#include "ops/random/training_dropout_op.h"

namespace tenon::ops {

template <typename T>
struct TrainingDropoutCpu : SeededKernel<TrainingDropoutOp> {
  Status Run(const Call<TrainingDropoutOp>& call) const {
    TENON_ASSIGN(const double ratio, DropoutRatio(call));
    const int64_t size = call.in.data.size();
    const T* const x = call.in.data.data<T>();
    T* const y = call.out.output.mutable_data<T>();
    bool* const mask = call.out.mask != nullptr
                           ? call.out.mask->mutable_data<bool>()
                           : nullptr;
    if (ratio == 0) {
      if (x != y) std::copy_n(x, size, y);
      if (mask != nullptr) std::fill_n(mask, size, true);
      return Ok();
    }
    const double scale = 1 / (1 - ratio);
    RandomSource::Turn turn(source);
    for (int64_t i = 0; i < size; ++i) {
      const bool keeps = turn.Uniform() >= ratio;
      y[i] = x[i] * (keeps * scale);
      if (mask != nullptr) mask[i] = keeps;
    }
    return Ok();
  }
};

}  // namespace tenon::ops

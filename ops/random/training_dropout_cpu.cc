#include <algorithm>
#include <cstdint>

#include "ops/core/kernel.h"
#include "ops/cpu/convert/number_in.h"
#include "ops/random/seeded_kernel.h"
#include "ops/random/training_dropout_op.h"

namespace tenon::ops {

template <typename T>
struct TrainingDropoutCpu : SeededKernel<TrainingDropoutOp> {
  static double Ratio(const Call<TrainingDropoutOp>& call) {
    if (!*call.in.training_mode.data<bool>()) return 0;
    return call.in.ratio != nullptr ? cpu::NumberIn(*call.in.ratio) : 0.5;
  }

  Status Run(const Call<TrainingDropoutOp>& call) const {
    const double ratio = Ratio(call);
    if (!(ratio >= 0 && ratio < 1)) {
      return Invalid("ratio must be at least 0 and below 1, not ", ratio);
    }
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

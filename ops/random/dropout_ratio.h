// The share of its elements that a TrainingDropout zeroes in one run.

#ifndef TENON_OPS_RANDOM_DROPOUT_RATIO_H_
#define TENON_OPS_RANDOM_DROPOUT_RATIO_H_

#include "ops/core/kernel.h"
#include "ops/cpu/convert/number_in.h"
#include "ops/random/training_dropout_op.h"

namespace tenon::ops {

inline Result<double> DropoutRatio(const Call<TrainingDropoutOp>& call) {
  if (!*call.in.training_mode.data<bool>()) return 0.0;
  const double ratio =
      call.in.ratio != nullptr ? cpu::NumberIn(*call.in.ratio) : 0.5;
  if (ratio >= 0 && ratio < 1) return ratio;
  return Invalid("ratio must be at least 0 and below 1, not ", ratio);
}

}  // namespace tenon::ops

#endif  // TENON_OPS_RANDOM_DROPOUT_RATIO_H_

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>

#include "ops/core/kernel.h"
#include "ops/random/multinomial_op.h"
#include "ops/random/seeded_kernel.h"

namespace tenon::ops {

template <typename T>
struct MultinomialCpu : SeededKernel<MultinomialOp> {
  using Plan = ScratchPlan;

  // The running sums of the classes' weights. Logits of +inf share all of it.
  static Status Accumulate(std::span<const T> logits, double* sums) {
    double highest = -HUGE_VAL;
    for (const double logit : logits) {
      if (std::isnan(logit)) return Invalid("a logit is NaN");
      highest = std::max(highest, logit);
    }
    if (highest == -HUGE_VAL) return Invalid("no class can be drawn");
    double sum = 0;
    for (const double logit : logits) {
      *sums++ = sum += logit == highest ? 1 : std::exp(logit - highest);
    }
    return Ok();
  }

  Result<Plan> Reshape(const Call<MultinomialOp>& call) const {
    return Plan{ArrayBytes<double>(call.in.input.shape()[1])};
  }

  Status Run(const Call<MultinomialOp>& call, const Plan& /*plan*/) const {
    const int64_t classes = call.in.input.shape()[1];
    const int64_t samples = call.op.sample_size;
    double* const sums = reinterpret_cast<double*>(call.scratch);
    Tensor& output = call.out.output;
    RandomSource::Turn turn(source);
    for (int64_t row = 0; row < output.shape()[0]; ++row) {
      TENON_TRY(
          Accumulate(call.in.input.values<T>().subspan(row * classes, classes),
                     sums)
              .At("row ", row));
      for (int64_t i = row * samples; i < (row + 1) * samples; ++i) {
        // It is below the last sum, even after rounding.
        const double point = turn.Uniform() * sums[classes - 1];
        const int64_t drawn =
            std::upper_bound(sums, sums + classes, point) - sums;
        if (output.type() == ElementType::kInt32) {
          output.mutable_data<int32_t>()[i] = drawn;
        } else {
          output.mutable_data<int64_t>()[i] = drawn;
        }
      }
    }
    return Ok();
  }
};

}  // namespace tenon::ops

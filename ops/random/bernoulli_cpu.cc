#include <cstdint>
#include <span>

#include "ops/core/kernel.h"
#include "ops/random/bernoulli_op.h"
#include "ops/random/seeded_kernel.h"

namespace tenon::ops {

template <typename T>
struct BernoulliCpu : SeededKernel<BernoulliOp> {
  Status Run(const Call<BernoulliOp>& call) const {
    const std::span<const T> chances = call.in.input.values<T>();
    for (const double chance : chances) {
      if (!(chance >= 0 && chance <= 1)) {
        return Invalid(chance, " is not a probability");
      }
    }
    source.Fill(call.out.output, [&](RandomSource::Turn& turn, int64_t first,
                                     std::span<double> values) {
      turn.Uniform(values);
      for (double& value : values) value = value < chances[first++] ? 1 : 0;
    });
    return Ok();
  }
};

}  // namespace tenon::ops

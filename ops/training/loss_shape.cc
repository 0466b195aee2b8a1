#include "ops/training/loss_shape.h"

#include <algorithm>

#include "ops/core/expected_shape.h"

namespace tenon::ops {

Result<Dims> LossShape(const Dims& scores, const Dims& labels,
                       const Fact* weights, bool is_reduced) {
  Dims samples = scores;
  samples.erase(1);
  if (!MayBeEqual(samples, labels)) {
    return Invalid("scores of shape ", scores, " need labels of shape ",
                   samples, ", not ", labels);
  }
  if (weights != nullptr && Conflict(weights->dims()[0], scores[1])) {
    return Invalid("there are ", weights->dims()[0], " weights for ", scores[1],
                   " classes");
  }
  if (is_reduced) return Dims();
  std::ranges::transform(samples, labels, samples.begin(), Unify);
  return samples;
}

}  // namespace tenon::ops

// Picks a language model's next token from its logits. As in transformers, the
// temperature applies first, then top-k, and then top-p to what is left. Tokens
// that tie with the last one kept are kept too.

#ifndef TENON_OPS_CPU_SAMPLING_TOKEN_SAMPLER_H_
#define TENON_OPS_CPU_SAMPLING_TOKEN_SAMPLER_H_

#include <cstddef>
#include <cstdint>
#include <random>
#include <span>
#include <vector>

#include "ops/cpu/sampling/logit_block.h"
#include "runtime/base/status.h"

namespace tenon::cpu {

class TokenSampler {
 public:
  // A temperature of 0 takes the first of the likeliest tokens. `top_k` is
  // positive, and `top_p` is above 0 and at most 1.
  TokenSampler(double temperature, int64_t top_k, double top_p, uint64_t seed)
      : temperature_(temperature),
        top_k_(top_k),
        top_p_(top_p),
        random_(seed) {}

  // An error if a logit is NaN or +inf, or if all are -inf.
  Result<int64_t> Pick(std::span<const float> logits);

 private:
  float FloorOfTopK(std::span<const float> logits) const;
  double WeighBlocks(std::span<const float> logits, const Weighting& weighting);
  int64_t Draw(std::span<const float> logits, const Weighting& weighting);
  size_t DrawIndex(std::span<const float> weights);

  double temperature_;
  int64_t top_k_;
  double top_p_;
  std::mt19937_64 random_;
  // For each block of logits, the largest and the sum of the weights.
  std::vector<float> maxima_;
  std::vector<float> sums_;
};

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_SAMPLING_TOKEN_SAMPLER_H_

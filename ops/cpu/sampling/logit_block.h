// The two passes that sampling makes over a block of logits.

#ifndef TENON_OPS_CPU_SAMPLING_LOGIT_BLOCK_H_
#define TENON_OPS_CPU_SAMPLING_LOGIT_BLOCK_H_

#include <span>

namespace tenon::cpu {

// Infinity if one is NaN.
float LargestLogit(std::span<const float> logits);

// A logit above `floor` weighs exp((logit - top) * factor), and any other 0.
struct Weighting {
  float top;  // No logit is larger.
  float factor;
  float floor;
};

// Stores each logit's weight, and returns their sum.
float WeighLogits(std::span<const float> logits, const Weighting& weighting,
                  float* weights);

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_SAMPLING_LOGIT_BLOCK_H_

#include "ops/cpu/sampling/token_sampler.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
#include <numeric>
#include <utility>

namespace tenon::cpu {
namespace {

// Most blocks of so many logits hold no likely token, and are skipped by their
// maximum.
constexpr size_t kBlock = 256;

std::span<const float> Block(std::span<const float> logits, size_t index) {
  const std::span<const float> rest = logits.subspan(index * kBlock);
  return rest.first(std::min(rest.size(), kBlock));
}

// The float just below the k-th largest, or -inf if there are fewer.
float JustBelowLargest(std::vector<float> values, int64_t k) {
  if (k > std::ssize(values)) return -INFINITY;
  std::ranges::nth_element(values, values.begin() + k - 1, std::greater());
  return std::nextafter(values[k - 1], -INFINITY);
}

}  // namespace

Result<int64_t> TokenSampler::Pick(std::span<const float> logits) {
  maxima_.clear();
  for (size_t i = 0; i * kBlock < logits.size(); ++i)
    maxima_.push_back(LargestLogit(Block(logits, i)));
  const float top = LargestLogit(maxima_);
  if (!std::isfinite(top)) {
    return Invalid("the model gave logits of which ",
                   top > 0 ? "one is NaN or infinite" : "none is finite");
  }
  if (temperature_ == 0 || top_k_ == 1) {
    const size_t block = std::ranges::find(maxima_, top) - maxima_.begin();
    return std::find(logits.begin() + block * kBlock, logits.end(), top) -
           logits.begin();
  }
  // A factor of 0 or of infinity would give NaN.
  const auto factor =
      static_cast<float>(std::clamp(1 / temperature_, 1e-30, 1e30));
  Weighting weighting = {top, factor, FloorOfTopK(logits)};
  const double nucleus = top_p_ * WeighBlocks(logits, weighting);
  // Rejection needs no sort: a token is in the nucleus if the likelier ones
  // weigh less than that, and otherwise only those can be.
  while (true) {
    const int64_t token = Draw(logits, weighting);
    if (top_p_ == 1) return token;
    weighting.floor = logits[token];
    const double likelier = WeighBlocks(logits, weighting);
    if (likelier < nucleus || likelier == 0) return token;
  }
}

float TokenSampler::FloorOfTopK(std::span<const float> logits) const {
  if (top_k_ >= std::ssize(logits)) return -INFINITY;
  // k blocks have a logit above this bound, so no other counts.
  const float bound = JustBelowLargest(maxima_, top_k_);
  std::vector<float> candidates;
  for (size_t i = 0; i < maxima_.size(); ++i) {
    if (maxima_[i] <= bound) continue;
    std::ranges::copy_if(Block(logits, i), std::back_inserter(candidates),
                         [&](float logit) { return logit > bound; });
  }
  return JustBelowLargest(std::move(candidates), top_k_);
}

double TokenSampler::WeighBlocks(std::span<const float> logits,
                                 const Weighting& weighting) {
  float weights[kBlock];
  sums_.assign(maxima_.size(), 0);
  for (size_t i = 0; i < sums_.size(); ++i) {
    if (maxima_[i] > weighting.floor)
      sums_[i] = WeighLogits(Block(logits, i), weighting, weights);
  }
  return std::accumulate(sums_.begin(), sums_.end(), 0.0);
}

int64_t TokenSampler::Draw(std::span<const float> logits,
                           const Weighting& weighting) {
  const size_t index = DrawIndex(sums_);
  const std::span<const float> block = Block(logits, index);
  float weights[kBlock];
  WeighLogits(block, weighting, weights);
  return static_cast<int64_t>(index * kBlock +
                              DrawIndex({weights, block.size()}));
}

// Never that of a weight of 0.
size_t TokenSampler::DrawIndex(std::span<const float> weights) {
  // In (0, 1], and the same with any standard library.
  const double uniform = static_cast<double>((random_() >> 11) + 1) * 0x1p-53;
  const double target =
      uniform * std::accumulate(weights.begin(), weights.end(), 0.0);
  size_t index = 0;
  for (double sum = weights[0]; sum < target;) sum += weights[++index];
  return index;
}

}  // namespace tenon::cpu

#include "ops/ml/forest.h"

#include <algorithm>
#include <cmath>
#include <type_traits>

#include "ops/cpu/convert/convert.h"

namespace tenon::ops {
namespace {

using Aggregate = ForestDescription::Aggregate;

// The samples that pass through a group of trees while it is in the cache.
constexpr int64_t kBlockRows = 256;
// Of taking a sample through a tree, for GrainFor.
constexpr int64_t kTreeCost = 32;

bool IsExtreme(Aggregate aggregate) {
  return aggregate == Aggregate::kMin || aggregate == Aggregate::kMax;
}

}  // namespace

template <bool kOnlyAtMost>
bool Forest::Passes(const Node& node, double value) const {
  // Bitwise, because a branch on these would often be mispredicted.
  const int missing = int{std::isnan(value)} & int{node.missing_passes};
  if (kOnlyAtMost || node.test == Test::kAtMost) {
    return int{value <= node.threshold} | missing;
  }
  if (node.test == Test::kEqual) return int{value == node.threshold} | missing;
  if (std::isnan(value)) return node.missing_passes;
  return std::ranges::binary_search(sets_[node.set], value);
}

template <bool kOnlyAtMost, typename T>
void Forest::Walk(const T* sample, const uint32_t* roots,
                  double* scores) const {
  using Compared = std::conditional_t<std::is_integral_v<T>, float, T>;
  uint32_t at[kTreesInStep];
  std::copy_n(roots, kTreesInStep, at);
  for (uint32_t moved = 1; moved != 0;) {
    moved = 0;
    for (uint32_t& position : at) {
      const Node& node = nodes_[position];
      const auto value = static_cast<Compared>(sample[node.feature]);
      const uint32_t next = node.next[Passes<kOnlyAtMost>(node, value)];
      moved |= next ^ position;
      position = next;
    }
  }
  for (const uint32_t leaf : at) Tally(leaf, scores);
}

inline void Forest::Tally(uint32_t leaf, double* scores) const {
  for (uint32_t i = first_votes_[leaf]; i < first_votes_[leaf + 1]; ++i) {
    const auto [target, weight] = votes_[i];
    if (!IsExtreme(aggregate_)) {
      scores[target] += weight;
    } else if (aggregate_ == Aggregate::kMin) {
      scores[target] = std::fmin(scores[target], weight);
    } else {
      scores[target] = std::fmax(scores[target], weight);
    }
  }
}

void Forest::Finish(std::span<double> scores) const {
  for (size_t i = 0; i < scores.size(); ++i) {
    if (IsExtreme(aggregate_) && std::isnan(scores[i])) scores[i] = 0;
    if (aggregate_ == Aggregate::kAverage && trees_ > 0) scores[i] /= trees_;
    if (!base_values_.empty()) scores[i] += base_values_[i];
  }
}

template <typename T>
void Forest::Score(const Tensor& x, int64_t begin, int64_t end,
                   double* scores) const {
  const int64_t width = x.shape().back();
  // An extreme is NaN until its first vote.
  std::fill(scores + begin * targets_, scores + end * targets_,
            IsExtreme(aggregate_) ? std::nan("") : 0);
  const auto walk =
      only_at_most_ ? &Forest::Walk<true, T> : &Forest::Walk<false, T>;
  for (int64_t block = begin; block < end; block += kBlockRows) {
    const int64_t block_end = std::min(end, block + kBlockRows);
    for (int64_t tree = 0; tree < trees_; tree += kTreesInStep) {
      for (int64_t row = block; row < block_end; ++row) {
        (this->*walk)(x.data<T>() + row * width, &roots_[tree],
                      scores + row * targets_);
      }
    }
    for (int64_t row = block; row < block_end; ++row) {
      Finish(std::span(scores + row * targets_, targets_));
    }
  }
}

Result<Forest::Plan> Forest::PlanFor(const Tensor& x) const {
  const int64_t width = x.shape().back();
  if (width < features_) {
    return Invalid("`X` has ", width, " features, but the trees read ",
                   features_);
  }
  return Plan{ArrayBytes<double>(x.size() / width * targets_)};
}

void Forest::Evaluate(const Tensor& x, Tensor& scores,
                      const KernelCall& call) const {
  auto score = &Forest::Score<float>;
  if (x.type() == ElementType::kFloat64) score = &Forest::Score<double>;
  if (x.type() == ElementType::kInt32) score = &Forest::Score<int32_t>;
  if (x.type() == ElementType::kInt64) score = &Forest::Score<int64_t>;
  auto* exact = reinterpret_cast<double*>(call.scratch);
  call.pool.ForEachRange(scores.shape()[0], GrainFor(trees_ * kTreeCost),
                         [&](int64_t begin, int64_t end) {
                           (this->*score)(x, begin, end, exact);
                         });
  cpu::Convert(ElementType::kFloat64, exact, scores.type(),
               scores.mutable_raw(), scores.size(), {}, call.pool);
}

}  // namespace tenon::ops

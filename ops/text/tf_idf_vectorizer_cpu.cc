#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "ops/core/kernel.h"
#include "ops/cpu/lookup/key_index.h"
#include "ops/text/ngram_trie.h"
#include "ops/text/tf_idf_vectorizer_op.h"
#include "ops/text/vocabulary.h"

namespace tenon::ops {
namespace {

// The n-grams of the lengths that are asked for.
NgramTrie TrieOf(const TfIdfVectorizerOp& op, std::span<const int64_t> pool) {
  NgramTrie trie(std::ssize(pool));
  const std::vector<int64_t>& starts = op.ngram_counts;
  auto column = op.ngram_indexes.begin();
  for (int64_t n = 1; n <= std::ssize(starts); ++n) {
    const int64_t end = n < std::ssize(starts) ? starts[n] : std::ssize(pool);
    for (int64_t at = starts[n - 1]; at < end; at += n, ++column) {
      if (n < op.min_gram_length || n > op.max_gram_length) continue;
      trie.Add(pool.subspan(at, n), *column);
    }
  }
  return trie;
}

// Each column that is in use, once, with its weight.
std::vector<std::pair<int64_t, float>> WeightsOf(const TfIdfVectorizerOp& op) {
  std::vector<std::pair<int64_t, float>> weights;
  weights.reserve(op.ngram_indexes.size());
  for (size_t i = 0; i < op.ngram_indexes.size(); ++i) {
    weights.emplace_back(op.ngram_indexes[i],
                         op.weights.empty() ? 1 : op.weights[i]);
  }
  const auto column_of = &std::pair<int64_t, float>::first;
  std::ranges::stable_sort(weights, {}, column_of);
  weights.erase(std::ranges::unique(weights, {}, column_of).begin(),
                weights.end());
  return weights;
}

}  // namespace

class TfIdfVectorizerCpu {
 public:
  using Mode = TfIdfVectorizerOp::Mode;

  // The scratch holds the number of each token.
  using Plan = ScratchPlan;

  Status Create(const Setup<TfIdfVectorizerOp>& setup) {
    const TfIdfVectorizerOp& op = setup.op;
    const Tensor pool = Vocabulary{op.pool_int64s, op.pool_strings}.ToTensor();
    index_ = cpu::KeyIndex(pool);
    std::vector<int64_t> tokens(pool.size());
    for (int64_t i = 0; i < pool.size(); ++i) tokens[i] = index_.Find(pool, i);
    trie_ = TrieOf(op, tokens);
    if (op.mode != Mode::kTf) weights_ = WeightsOf(op);
    return Ok();
  }

  Result<Plan> Reshape(const Call<TfIdfVectorizerOp>& call) const {
    return Plan{ArrayBytes<int64_t>(call.in.x.size())};
  }

  Status Run(const Call<TfIdfVectorizerOp>& call, const Plan& /*plan*/) const {
    const Tensor& x = call.in.x;
    const int64_t width = call.out.y.shape().back();
    const int64_t rows = call.out.y.size() / width;
    const int64_t length = x.size() / rows;
    const auto vectorize = [&](int64_t row) {
      int64_t* tokens = reinterpret_cast<int64_t*>(call.scratch) + row * length;
      for (int64_t i = 0; i < length; ++i) {
        tokens[i] = index_.Find(x, row * length + i);
      }
      float* y = call.out.y.mutable_data<float>() + row * width;
      std::fill_n(y, width, 0);
      trie_.Count({tokens, tokens + length}, call.op.max_skip_count, y);
      for (const auto& [column, weight] : weights_) {
        if (y[column] == 0) continue;
        y[column] = call.op.mode == Mode::kIdf ? weight : y[column] * weight;
      }
    };
    call.pool.ForEachRange(rows,
                           GrainFor(length * cpu::KeyIndex::kCost + width),
                           [&](int64_t begin, int64_t end) {
                             for (int64_t row = begin; row < end; ++row)
                               vectorize(row);
                           });
    return Ok();
  }

 private:
  cpu::KeyIndex index_;
  NgramTrie trie_;
  std::vector<std::pair<int64_t, float>> weights_;
};

}  // namespace tenon::ops

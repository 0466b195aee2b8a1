#include <algorithm>

#include "ops/text/tf_idf_vectorizer_op.h"
#include "ops/text/vocabulary.h"

namespace tenon::ops {
namespace {

Result<int64_t> CountNgrams(const std::vector<int64_t>& starts,
                            int64_t pool_size) {
  int64_t ngrams = 0;
  for (int64_t n = 1; n <= std::ssize(starts); ++n) {
    const int64_t end = n < std::ssize(starts) ? starts[n] : pool_size;
    const int64_t tokens = end - starts[n - 1];
    if (tokens < 0 || tokens % n != 0) {
      return Invalid("`ngram_counts` does not cut a pool of ", pool_size,
                     " tokens into whole ", n, "-grams");
    }
    ngrams += tokens / n;
  }
  return ngrams;
}

}  // namespace

Status InferTfIdfVectorizer(const Infer<TfIdfVectorizerOp>& node) {
  const TfIdfVectorizerOp& op = node.op;
  const Vocabulary pool{op.pool_int64s, op.pool_strings};
  TENON_TRY(pool.CheckHolds("pool_*", node.in.x.type.element));
  if (op.min_gram_length > op.max_gram_length) {
    return Invalid("`min_gram_length` is above `max_gram_length`");
  }
  TENON_ASSIGN(const int64_t ngrams, CountNgrams(op.ngram_counts, pool.size()));
  if (ngrams == 0 || ngrams != std::ssize(op.ngram_indexes)) {
    return Invalid("the pool has ", ngrams, " n-grams, and `ngram_indexes` ",
                   op.ngram_indexes.size(), " items");
  }
  if (!op.weights.empty() && ngrams != std::ssize(op.weights)) {
    return Invalid("the pool has ", ngrams, " n-grams, and `weights` ",
                   op.weights.size(), " items");
  }
  if (!node.in.x.shape) return Ok();
  Dims& shape = node.out.y.shape.emplace();
  if (node.in.x.rank() == 2) shape.push_back(node.in.x.dims()[0]);
  shape.push_back(Dim(std::ranges::max(op.ngram_indexes)) + 1);
  return Ok();
}

}  // namespace tenon::ops

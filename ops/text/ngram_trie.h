// A set of n-grams, searched a token at a time. Tokens are numbers here.

#ifndef TENON_OPS_TEXT_NGRAM_TRIE_H_
#define TENON_OPS_TEXT_NGRAM_TRIE_H_

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

namespace tenon::ops {

class NgramTrie {
 public:
  // Tokens are in [0, `alphabet`).
  explicit NgramTrie(int64_t alphabet = 0) : alphabet_(alphabet) {}

  void Add(std::span<const int64_t> ngram, int64_t column);

  // Adds one to an n-gram's column for each time that it occurs in `tokens`,
  // evenly spaced with at most `most_skipped` tokens in each gap. A negative
  // token is part of none.
  void Count(std::span<const int64_t> tokens, int64_t most_skipped,
             float* columns) const;

 private:
  static constexpr int64_t kNone = -1;

  int64_t Child(int64_t node, int64_t token) const;

  int64_t alphabet_;
  int64_t longest_ = 0;
  // For each node, the column of the n-gram that ends there. The root is first.
  std::vector<int64_t> columns_ = {kNone};
  // From node * alphabet_ + token to a node.
  std::unordered_map<int64_t, int64_t> children_;
};

}  // namespace tenon::ops

#endif  // TENON_OPS_TEXT_NGRAM_TRIE_H_

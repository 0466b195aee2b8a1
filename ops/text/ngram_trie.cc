#include "ops/text/ngram_trie.h"

#include <algorithm>

namespace tenon::ops {

void NgramTrie::Add(std::span<const int64_t> ngram, int64_t column) {
  int64_t node = 0;
  for (const int64_t token : ngram) {
    const auto [child, is_new] =
        children_.try_emplace(node * alphabet_ + token, columns_.size());
    if (is_new) columns_.push_back(kNone);
    node = child->second;
  }
  columns_[node] = column;
  longest_ = std::max<int64_t>(longest_, std::ssize(ngram));
}

int64_t NgramTrie::Child(int64_t node, int64_t token) const {
  if (token < 0) return kNone;
  const auto found = children_.find(node * alphabet_ + token);
  return found == children_.end() ? kNone : found->second;
}

void NgramTrie::Count(std::span<const int64_t> tokens, int64_t most_skipped,
                      float* columns) const {
  const auto step = [&](int64_t node, int64_t token) {
    const int64_t child = Child(node, token);
    if (child != kNone && columns_[child] != kNone) ++columns[columns_[child]];
    return child;
  };
  const int64_t size = std::ssize(tokens);
  for (int64_t start = 0; start < size; ++start) {
    // A 1-gram has no gaps, so it counts once however many may be skipped.
    const int64_t first = step(0, tokens[start]);
    if (first == kNone || longest_ == 1) continue;
    const int64_t widest = std::min(most_skipped, size - start) + 1;
    for (int64_t stride = 1; stride <= widest; ++stride) {
      int64_t node = first;
      for (int64_t i = start + stride; i < size && node != kNone; i += stride) {
        node = step(node, tokens[i]);
      }
    }
  }
}

}  // namespace tenon::ops

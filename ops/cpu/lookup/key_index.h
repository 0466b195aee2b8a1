// Finds where a key stands in a list of keys.
//
// Keys are strings, float32, float64, or signed integers of 16 bits or more.
// Every NaN is one key, and so are the two zeros.

#ifndef TENON_OPS_CPU_LOOKUP_KEY_INDEX_H_
#define TENON_OPS_CPU_LOOKUP_KEY_INDEX_H_

#include <cstdint>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "runtime/tensor.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {

class KeyIndex {
 public:
  static constexpr int64_t kAbsent = -1;
  // Of one search, for GrainFor.
  static constexpr int64_t kCost = 32;

  KeyIndex() = default;
  // A key that is repeated stands at its last position. The bytes of strings
  // must outlive the index.
  explicit KeyIndex(const Tensor& keys);

  // The position of element `i` of `tensor`, which has the keys' type. Integers
  // may differ from them in width.
  int64_t Find(const Tensor& tensor, int64_t i) const;
  int64_t Find(int64_t integer) const;

  // Replaces each element by the one of `values` at its position, or else by
  // the only element of `fallback`. Those two have the output's type.
  void Translate(const Tensor& input, const Tensor& values,
                 const Tensor& fallback, Tensor& output,
                 ThreadPool& pool) const;

 private:
  std::unordered_map<std::string_view, int64_t> strings_;
  std::unordered_map<int64_t, int64_t> numbers_;
  // By key, for the small numbers that most keys are.
  std::vector<int64_t> table_;
};

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_LOOKUP_KEY_INDEX_H_

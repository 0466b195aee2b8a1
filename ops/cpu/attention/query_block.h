// The unit of attention's work: some query vectors that share a head of keys
// and values, against a chunk of those keys.

#ifndef TENON_OPS_CPU_ATTENTION_QUERY_BLOCK_H_
#define TENON_OPS_CPU_ATTENTION_QUERY_BLOCK_H_

#include <algorithm>
#include <cstdint>
#include <limits>

#include "ops/cpu/attention/kv_format.h"
#include "ops/shared/attention/masking.h"
#include "ops/shared/head_layout.h"
#include "runtime/base/shape.h"

namespace tenon::cpu {

inline constexpr int64_t kMostBlockRows = 64;

// The floats in the widest vector.
inline constexpr int64_t kMostLanes = 16;

template <typename T>
inline constexpr T kHidden = -std::numeric_limits<T>::infinity();

// The keys of `range` that lie in `bounds`. Even if there are none, it does.
inline KeyRange Within(KeyRange range, KeyRange bounds) {
  const int64_t end = std::clamp(range.end, bounds.begin, bounds.end);
  return {std::clamp(range.begin, bounds.begin, end), end};
}

// A row is one head's query for one token.
template <typename T>
struct QueryBlock {
  bool has_mask() const { return allowed != nullptr || bias != nullptr; }

  // Row `row` of the mask over `keys`, as a bias. That is in `spare` unless the
  // mask is one already.
  [[gnu::noinline]] const T* Bias(int64_t row, KeyRange keys, T* spare) const {
    const int64_t offset = mask_offsets[row], count = keys.size();
    if (mask_repeats) {
      const T addend = bias != nullptr   ? bias[offset]
                       : allowed[offset] ? 0
                                         : kHidden<T>;
      std::fill_n(spare, count, addend);
      return spare;
    }
    if (bias != nullptr) return bias + offset + keys.begin;
    const bool* const flags = allowed + offset + keys.begin;
    for (int64_t i = 0; i < count; ++i) spare[i] = flags[i] ? 0 : kHidden<T>;
    return spare;
  }

  const KvFormat<T>* format;
  KvRows k;
  KvRows v;
  // The keys that this thread is likely to read after the block, or null.
  const std::byte* upcoming;
  // Whether it is the first to read keys and values that mostly lie outside the
  // L2 cache. For other blocks, prefetching costs more than it saves.
  bool reads_cold_cache;
  T scale;
  T softcap;

  // At most one of the two.
  const bool* allowed;
  const T* bias;
  bool mask_repeats;  // One element of a row stands for all keys.
  // A bias no greater than this makes any score -inf. If it is NaN, none does.
  T hiding;

  // If not null, takes the scores at `stage`, or before the softmax if that is
  // the stage. Those of keys that are not scored are left alone.
  T* scores;
  ScoreStage stage;

  int64_t rows;
  const T* queries[kMostBlockRows];
  // What the window leaves. Neither end falls from row to row.
  KeyRange visible[kMostBlockRows];
  int64_t mask_offsets[kMostBlockRows];
  int64_t score_offsets[kMostBlockRows];
};

// A block's attention over some keys, before the softmax's division.
template <typename T>
struct PartialAttention {
  static int64_t Stride(int64_t value_size) {
    return RoundUp(value_size, kMostLanes);
  }
  static int64_t Elements(int64_t rows, int64_t value_size) {
    return 2 * RoundUp(rows, kMostLanes) + rows * Stride(value_size);
  }
  static PartialAttention In(T* memory, int64_t rows, int64_t value_size) {
    const int64_t room = RoundUp(rows, kMostLanes);
    return {memory, memory + room, memory + 2 * room, Stride(value_size)};
  }

  // For each row, the largest score, or 0 if that is -inf.
  T* tops;
  // Of the weights exp(score - top). It is zero if every score is -inf, and
  // otherwise NaN if the softmax is.
  T* sums;
  // For each row, the sum of weight * value.
  T* values;
  int64_t stride;
};

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_ATTENTION_QUERY_BLOCK_H_

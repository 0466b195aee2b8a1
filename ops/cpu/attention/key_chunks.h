// Cuts a block's keys into chunks, and merges their results. A chunk is summed
// in T and the chunks in double, so the error does not grow with the keys.

#ifndef TENON_OPS_CPU_ATTENTION_KEY_CHUNKS_H_
#define TENON_OPS_CPU_ATTENTION_KEY_CHUNKS_H_

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "ops/cpu/attention/query_block.h"
#include "ops/shared/attention/masking.h"
#include "runtime/base/shape.h"

namespace tenon::cpu {

// Keys in nearly equal parts of about `length`, and at most 1.5 times that. An
// even number of them suits more threads.
class Chunks {
 public:
  Chunks(KeyRange keys, int64_t length)
      : keys_(keys),
        count_(keys.size() <= length
                   ? 1
                   : (keys.size() + length) / (2 * length) * 2) {}

  int64_t count() const { return count_; }
  KeyRange operator[](int64_t i) const { return {Start(i), Start(i + 1)}; }

 private:
  [[gnu::noinline]] int64_t Start(int64_t i) const {
    if (i == count_) return keys_.end;
    const int64_t steps = CeilDiv(keys_.size(), kMostLanes);
    return keys_.begin +
           (steps / count_ * i + std::min(i, steps % count_)) * kMostLanes;
  }

  KeyRange keys_;
  int64_t count_;
};

// The sum of a block's partial results, in the order that they are added.
template <typename T>
class Totals {
 public:
  // `memory` has room for `size` + 2 numbers for each row.
  Totals(double* memory, int64_t rows, int64_t size)
      : memory_(memory), rows_(rows), size_(size) {
    std::fill_n(memory, rows * (size + 2), 0);
  }

  [[gnu::noinline]] void Add(const PartialAttention<T>& part) const {
    for (int64_t row = 0; row < rows_; ++row) {
      double* const values = memory_ + row * (size_ + 2);
      double &top = values[size_], &sum = values[size_ + 1];
      // Without weights, the values are zeros, or NaN that must be kept.
      double keep = 1, share = 1;
      if (part.sums[row] != 0) {
        const T rise = part.tops[row] - static_cast<T>(top);
        if (sum != 0 && rise > 0) {
          keep = std::exp(-rise);
        } else if (sum != 0) {
          share = std::exp(rise);
        }
        if (sum == 0 || rise > 0) top = part.tops[row];
      }
      sum = sum * keep + part.sums[row] * share;
      const T* const addends = part.values + row * part.stride;
      for (int64_t i = 0; i < size_; ++i)
        values[i] = values[i] * keep + addends[i] * share;
    }
  }

  [[gnu::noinline]] void Store(const PartialAttention<T>& whole) const {
    for (int64_t row = 0; row < rows_; ++row) {
      const double* const values = memory_ + row * (size_ + 2);
      std::copy_n(values, size_, whole.values + row * whole.stride);
      whole.tops[row] = static_cast<T>(values[size_]);
      whole.sums[row] = static_cast<T>(values[size_ + 1]);
    }
  }

 private:
  double* memory_;
  int64_t rows_;
  int64_t size_;
};

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_ATTENTION_KEY_CHUNKS_H_

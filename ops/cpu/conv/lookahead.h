// Fetches memory into the second-level cache a little at a time, between pieces
// of arithmetic that leave the way to memory idle.

#ifndef TENON_OPS_CPU_CONV_LOOKAHEAD_H_
#define TENON_OPS_CPU_CONV_LOOKAHEAD_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "runtime/shape.h"

namespace tenon::cpu {

class Lookahead {
 public:
  // The elements may lie outside the array, which may be null.
  void Add(const float* array, int64_t first, int64_t count) {
    if (array == nullptr || size_ == kMostRanges) return;
    const int64_t lines = CeilDiv(count * sizeof(float), kLineBytes);
    ranges_[size_++] = {
        reinterpret_cast<uintptr_t>(array) + first * sizeof(float), lines};
    lines_ += lines;
  }

  // So many calls of Step fetch it all.
  void Pace(int64_t steps) { pace_ = CeilDiv(lines_, steps); }

  void Step() {
    for (int64_t left = pace_; left > 0 && next_ < size_;) {
      Range& range = ranges_[next_];
      const int64_t lines = std::min(left, range.lines);
      for (int64_t i = 0; i < lines; ++i)
        __builtin_prefetch(
            reinterpret_cast<const void*>(range.address + i * kLineBytes), 0,
            2);
      range = {range.address + lines * kLineBytes, range.lines - lines};
      left -= lines;
      if (range.lines == 0) ++next_;
    }
  }

 private:
  static constexpr int64_t kLineBytes = 64;
  static constexpr size_t kMostRanges = 20;

  struct Range {
    uintptr_t address;
    int64_t lines;
  };

  Range ranges_[kMostRanges];
  size_t size_ = 0;
  size_t next_ = 0;
  int64_t lines_ = 0;
  int64_t pace_ = 0;
};

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_CONV_LOOKAHEAD_H_

// Fetches memory into the second-level cache a little at a time, between pieces
// of arithmetic that leave the way to memory idle.

#ifndef TENON_OPS_CPU_CONV_LOOKAHEAD_H_
#define TENON_OPS_CPU_CONV_LOOKAHEAD_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "runtime/base/shape.h"

namespace tenon::cpu {

class Lookahead {
 public:
  // The elements may lie outside the array, which may be null.
  [[gnu::noinline]] void Add(const float* array, int64_t first, int64_t count) {
    if (array == nullptr || size_ == kMostRanges) return;
    const int64_t lines = CeilDiv(count * sizeof(float), kLineBytes);
    const uintptr_t address =
        reinterpret_cast<uintptr_t>(array) + first * sizeof(float);
    ranges_[size_++] = {address, lines};
    lines_ += lines;
  }

  // So many calls of Step fetch it all.
  void Pace(int64_t steps) { pace_ = CeilDiv(lines_, steps); }

  // A burst of prefetches stalls, so a step leaves what it can to arithmetic
  // that has `slots` of its own. They are to start at `address`.
  void Step(int64_t slots, uintptr_t& address, int64_t& bytes_per_slot) {
    for (int64_t left = pace_; left > 0 && next_ < size_;) {
      Range& range = ranges_[next_];
      const int64_t lines = std::min(left, range.lines);
      left -= lines;
      const int64_t later = left == 0 ? std::min(lines, slots) : 0;
      for (int64_t i = later; i < lines; ++i)
        __builtin_prefetch(
            reinterpret_cast<const void*>(range.address + i * kLineBytes), 0,
            2);
      address = range.address;
      bytes_per_slot = (static_cast<int>(later * kLineBytes + slots) - 1) /
                       static_cast<int>(slots);
      range.address += lines * kLineBytes;
      range.lines -= lines;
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

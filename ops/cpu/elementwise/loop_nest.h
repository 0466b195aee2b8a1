// Nested loops that walk several strided arrays in step: the common ground of
// broadcasts, reductions and copies.

#ifndef TENON_OPS_CPU_ELEMENTWISE_LOOP_NEST_H_
#define TENON_OPS_CPU_ELEMENTWISE_LOOP_NEST_H_

#include <array>
#include <cstddef>
#include <cstdint>

#include "runtime/base/function_ref.h"
#include "runtime/base/small_vector.h"

namespace tenon::cpu {

// Elements of cheap work that take a few microseconds: the least that is worth
// handing to another thread.
inline constexpr int64_t kCheapGrain = 16384;
// The same for work such as a transcendental function.
inline constexpr int64_t kCostlyGrain = 4096;

// One number for each array that a nest walks.
using Offsets = std::array<int64_t, 3>;

struct Loop {
  int64_t extent = 1;
  Offsets strides = {};
};

// `rows` consecutive passes of the innermost loop, each `columns` steps long.
// Only a block of one row may cover less than a whole pass.
struct Block {
  int64_t position;  // How many steps of the nest come before the block.
  int64_t rows;
  int64_t columns;
  Offsets offsets;
};

class LoopNest {
 public:
  // Adds a loop inside the others. It vanishes if its extent is 1, and merges
  // with the loop around it if every array runs on from one into the other.
  void Append(const Loop& loop);

  // Removes and returns the loop that is `depth` from the innermost.
  Loop Take(size_t depth);

  // The loop that is `depth` from the innermost, or a loop of one step.
  Loop loop(size_t depth) const {
    return depth < loops_.size() ? loops_[loops_.size() - 1 - depth] : Loop();
  }
  size_t depth() const { return loops_.size(); }
  int64_t steps() const;

  // Covers the steps [begin, end) in order.
  void ForEachBlock(int64_t begin, int64_t end,
                    FunctionRef<void(const Block&)> visit) const;

  // The same, a row at a time: `visit(position, count, offsets)`.
  template <typename Visit>
  void ForEachRun(int64_t begin, int64_t end, const Visit& visit) const {
    const Offsets row_strides = loop(1).strides;
    ForEachBlock(begin, end, [&](const Block& block) {
      Offsets offsets = block.offsets;
      for (int64_t row = 0; row < block.rows; ++row) {
        visit(block.position + row * block.columns, block.columns, offsets);
        Advance(offsets, row_strides, 1);
      }
    });
  }

  static void Advance(Offsets& offsets, const Offsets& strides, int64_t steps) {
    for (size_t i = 0; i < offsets.size(); ++i)
      offsets[i] += strides[i] * steps;
  }

 private:
  SmallVector<Loop> loops_;  // The outermost first.
};

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_ELEMENTWISE_LOOP_NEST_H_

#include "ops/cpu/elementwise/loop_nest.h"

#include <algorithm>

namespace tenon::cpu {
namespace {

// Every loop of a nest that has any steps has at least two, and their product
// fits in 63 bits.
constexpr size_t kMaxDepth = 64;

}  // namespace

void LoopNest::Append(const Loop& loop) {
  if (loop.extent == 1) return;
  Offsets whole_pass = {};
  Advance(whole_pass, loop.strides, loop.extent);
  if (!loops_.empty() && loops_.back().strides == whole_pass) {
    loops_.back() = {loops_.back().extent * loop.extent, loop.strides};
  } else {
    loops_.push_back(loop);
  }
}

Loop LoopNest::Take(size_t depth) {
  const Loop taken = loop(depth);
  if (depth < loops_.size()) loops_.erase(loops_.size() - 1 - depth);
  return taken;
}

int64_t LoopNest::steps() const {
  int64_t steps = 1;
#pragma clang loop vectorize(disable) unroll(disable)
  for (const Loop& loop : loops_) steps *= loop.extent;
  return steps;
}

void LoopNest::ForEachBlock(int64_t begin, int64_t end,
                            FunctionRef<void(const Block&)> visit) const {
  if (begin >= end) return;
  int64_t indices[kMaxDepth];  // The innermost first.
  indices[0] = indices[1] = 0;
  Block block = {.position = begin};
  int64_t rest = begin;
  for (size_t level = 0; level < depth(); ++level) {
    indices[level] = rest % loop(level).extent;
    rest /= loop(level).extent;
    Advance(block.offsets, loop(level).strides, indices[level]);
  }

  const int64_t width = loop(0).extent;
  while (true) {
    const int64_t left = end - block.position;
    block.columns = std::min(width - indices[0], left);
    const bool whole_rows = block.columns == width;
    block.rows = whole_rows ? loop(1).extent - indices[1] : 1;
    if (block.rows * block.columns > left) block.rows = left / width;
    visit(block);
    block.position += block.rows * block.columns;
    if (block.position == end) return;

    int64_t carry = whole_rows ? block.rows : block.columns;
    for (size_t level = whole_rows ? 1 : 0;; ++level, carry = 1) {
      const Loop current = loop(level);
      const bool wraps = indices[level] + carry == current.extent;
      const int64_t move = wraps ? -indices[level] : carry;
      indices[level] += move;
      Advance(block.offsets, current.strides, move);
      if (!wraps) break;
    }
  }
}

}  // namespace tenon::cpu

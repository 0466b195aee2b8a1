#include "ops/cuda/nest.h"

#include <algorithm>

#include "runtime/base/shape.h"

namespace tenon::cuda {

Nest Nest::Broadcasting(
    std::span<const int64_t> output,
    std::initializer_list<std::span<const int64_t>> inputs) {
  Nest nest;
  for (size_t axis = 0; axis < output.size(); ++axis) {
    const size_t from_back = output.size() - axis;
    Loop loop = {output[axis]};
    for (size_t i = 0; const std::span<const int64_t> input : inputs) {
      const bool varies =
          from_back <= input.size() && input[input.size() - from_back] != 1;
      loop.strides[i++] = varies ? Product(input.last(from_back - 1)) : 0;
    }
    nest.Append(loop);
  }
  return nest;
}

void Nest::Append(const Loop& loop) {
  if (loop.extent == 1) return;
  Offsets whole_pass = loop.strides;
  for (int64_t& stride : whole_pass) stride *= loop.extent;
  if (depth_ > 0 && loops_[depth_ - 1].strides == whole_pass) {
    loops_[depth_ - 1] = {loops_[depth_ - 1].extent * loop.extent,
                          loop.strides};
  } else if (depth_ < kMaxDepth) {
    loops_[depth_++] = loop;
  } else {
    overflowed_ = true;
  }
}

Nest::Loop Nest::Take(int level) {
  const Loop taken = loops_[level];
  std::shift_left(loops_ + level, loops_ + depth_, 1);
  loops_[--depth_] = {};
  return taken;
}

Status Nest::Check() const {
  return overflowed_ ? Unsupported("the GPU's kernels walk at most ", kMaxDepth,
                                   " axes")
                     : Ok();
}

int64_t Nest::steps() const {
  int64_t steps = 1;
  for (const Loop& loop : loops_) steps *= loop.extent;
  return steps;
}

}  // namespace tenon::cuda

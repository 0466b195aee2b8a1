// Nested loops over up to three strided arrays, in a form that a kernel can
// take as an argument and enter at any step.

#ifndef TENON_OPS_CUDA_NEST_H_
#define TENON_OPS_CUDA_NEST_H_

#include <array>
#include <cstdint>
#include <initializer_list>
#include <span>

#include "ops/shared/host_device.h"
#include "runtime/base/status.h"

namespace tenon::cuda {

using Offsets = std::array<int64_t, 3>;

class Nest {
 public:
  struct Loop {
    int64_t extent = 1;
    Offsets strides = {};
  };

  // Over the output in order, with the strides of inputs that broadcast to it.
  static Nest Broadcasting(
      std::span<const int64_t> output,
      std::initializer_list<std::span<const int64_t>> inputs);

  // Adds a loop inside the others. It vanishes if its extent is 1, and merges
  // with the loop around it if every array runs on from one into the other.
  void Append(const Loop& loop);

  // Removes and returns a loop. The outermost is 0.
  Loop Take(int level);

  // Fails if it has had more loops than it can hold.
  Status Check() const;

  int depth() const { return depth_; }
  Loop loop(int level) const { return loops_[level]; }
  TENON_HOST_DEVICE Loop innermost() const {
    return loops_[depth_ > 0 ? depth_ - 1 : 0];
  }
  int64_t steps() const;

  TENON_HOST_DEVICE Offsets At(int64_t step) const {
    Offsets at = {};
    for (int level = depth_ - 1; level >= 0; --level) {
      const Loop& loop = loops_[level];
      const int64_t outer = level > 0 ? step / loop.extent : 0;
      const int64_t index = step - outer * loop.extent;
      for (size_t i = 0; i < at.size(); ++i) at[i] += index * loop.strides[i];
      step = outer;
    }
    return at;
  }

 private:
  static constexpr int kMaxDepth = 16;

  Loop loops_[kMaxDepth];
  int depth_ = 0;
  bool overflowed_ = false;
};

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_NEST_H_

// The plan of a kernel that reduces each line along an axis to one `T`, and
// then uses that for each element of the line.

#ifndef TENON_OPS_CUDA_LINES_H_
#define TENON_OPS_CUDA_LINES_H_

#include <cstddef>
#include <cstdint>

#include "ops/cuda/reduce.h"
#include "runtime/base/shape.h"

namespace tenon::cuda {

template <typename T>
struct Lines {
  struct Results {
    // That of the line which holds element `i`.
    __device__ T Of(int64_t i) const {
      return data[i / split.inner / split.extent * split.inner +
                  i % split.inner];
    }

    T* data;
    AxisSplit split;
  };

  Lines(const Shape& shape, size_t axis)
      : reduction(shape, Shape(1, axis)),
        split(SplitAt(shape, axis)),
        scratch_bytes(reduction.scratch_bytes + reduction.outputs * sizeof(T)) {
  }

  Results ResultsIn(std::byte* scratch) const {
    return {reinterpret_cast<T*>(scratch + reduction.scratch_bytes), split};
  }

  Reduction reduction;
  AxisSplit split;
  size_t scratch_bytes;  // The reduction's, and then the results.
};

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_LINES_H_

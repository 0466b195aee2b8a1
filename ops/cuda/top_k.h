// Finds the k largest or smallest elements of each line, in order. Of equal
// ones, the earlier comes first.

#ifndef TENON_OPS_CUDA_TOP_K_H_
#define TENON_OPS_CUDA_TOP_K_H_

#include <cstddef>
#include <cstdint>

#include "runtime/base/shape.h"
#include "runtime/kernel.h"

namespace tenon::cuda {

struct Selection {
  Selection(AxisSplit split, int64_t k);

  // From the call's first input to its two outputs, the values and their
  // indices.
  Status Run(const KernelCall& call, bool largest) const;

  AxisSplit split;
  int64_t k;
  int64_t capacity;  // Of each line's sort: a power of two.
  size_t scratch_bytes;
};

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_TOP_K_H_

// Turns a tensor of indices into row-major positions in the data, and picks the
// slices there. Gathers and scatters share this, as in ops/index/positions.h.

#ifndef TENON_OPS_CUDA_POSITIONS_H_
#define TENON_OPS_CUDA_POSITIONS_H_

#include <cstddef>
#include <cstdint>

#include "ops/cuda/fault.h"
#include "runtime/base/shape.h"
#include "runtime/kernel.h"

namespace tenon::cuda {

// In a call's scratch space. An index that is out of range is reported, and its
// position is negative.
struct Positions {
  const int64_t* data;
  int64_t count;
};

// The base of a kernel whose first input is the data and whose second is the
// indices.
struct IndexedKernel {
  struct Plan {
    size_t scratch_bytes;
  };

  Result<Plan> Reshape(const KernelCall& call) const {
    // Tuples may be empty.
    const Shape& indices = call.inputs[1]->tensor().shape();
    const bool empty = !indices.empty() && indices.back() == 0;
    return Plan{Product(indices.slice(0, indices.size() - (empty ? 1 : 0))) *
                sizeof(int64_t)};
  }
};

// For each index, its position along `axis`.
Result<Positions> AxisPositions(const KernelCall& call, size_t axis,
                                Faults faults);

// For each index, the element that has it as its coordinate along `axis`, and
// the index's own coordinates along the others.
Result<Positions> ElementPositions(const KernelCall& call, size_t axis,
                                   Faults faults);

// For each tuple along the last axis, the slice that it names within its batch,
// counted in slices.
Result<Positions> SlicePositions(const KernelCall& call, size_t batch_axes,
                                 Faults faults);

// output[o][i][j] = data[o][positions[i]][j], where the data has the shape
// `split`.
Status Take(const KernelCall& call, AxisSplit split, Positions positions);

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_POSITIONS_H_

// Checks a tensor of indices, and turns it into row-major positions in the
// data. Gathers and scatters share this step, and then need only copy.

#ifndef TENON_OPS_INDEX_POSITIONS_H_
#define TENON_OPS_INDEX_POSITIONS_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "ops/cpu/elementwise/loop_nest.h"
#include "runtime/base/shape.h"
#include "runtime/base/status.h"
#include "runtime/tensor.h"
#include "runtime/thread_pool.h"

namespace tenon::ops {

// Indices are int32 or int64, and count from the back if they are negative.
// The results lie in `scratch`, which needs room for an int64 each.
using Positions = std::span<const int64_t>;

// For each index, its position along `axis`.
Result<Positions> AxisPositions(const Tensor& indices, const Shape& data,
                                size_t axis, std::byte* scratch);

// For each index, the element that has it as its coordinate along `axis`, and
// the index's own coordinates along the others.
Result<Positions> ElementPositions(const Tensor& indices, const Shape& data,
                                   size_t axis, std::byte* scratch,
                                   ThreadPool& pool);

// Walks the indices, with the offset in the data of their coordinates along all
// axes but `axis`.
cpu::LoopNest OtherAxes(const Shape& indices, const Shape& data, size_t axis);

// The error for the first index that is out of range, of which there is one.
Status FirstBadIndex(const Tensor& indices, const Shape& data, size_t axis);

// The number of tuples along the last axis of `indices`.
int64_t CountTuples(const Tensor& indices);

// For each tuple, the slice that it names within its batch, counted in slices.
Result<Positions> SlicePositions(const Tensor& indices, const Shape& data,
                                 size_t batch_axes, std::byte* scratch);

}  // namespace tenon::ops

#endif  // TENON_OPS_INDEX_POSITIONS_H_

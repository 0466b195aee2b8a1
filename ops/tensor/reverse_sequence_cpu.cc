#include <span>

#include "ops/core/kernel.h"
#include "ops/cpu/copy/take.h"
#include "ops/tensor/reverse_sequence_op.h"

namespace tenon::ops {

struct ReverseSequenceCpu {
  struct Plan {
    AxisSplit split;  // With time and batch as one axis.
    uint64_t scratch_bytes;
  };

  Result<Plan> Reshape(const Call<ReverseSequenceOp>& call) const {
    const Shape& shape = call.in.input.shape();
    const int64_t slices = shape[0] * shape[1];
    return Plan{{1, slices, Product(shape.slice(2))},
                ArrayBytes<int64_t>(slices)};
  }

  Status Run(const Call<ReverseSequenceOp>& call, const Plan& plan) const {
    const Tensor& input = call.in.input;
    const int64_t steps = input.shape()[call.op.time_axis];
    const int64_t strides[] = {input.shape()[1], 1};
    const int64_t time_stride = strides[call.op.time_axis];
    const std::span<int64_t> positions(reinterpret_cast<int64_t*>(call.scratch),
                                       plan.split.extent);
    int64_t first = 0;
    for (const int64_t length : call.in.sequence_lens.values<int64_t>()) {
      if (length < 0 || length > steps) {
        return Invalid("length ", length, " is not between 0 and ", steps);
      }
      for (int64_t step = 0; step < steps; ++step) {
        const int64_t source = step < length ? length - 1 - step : step;
        positions[first + step * time_stride] = first + source * time_stride;
      }
      first += strides[call.op.batch_axis];
    }
    cpu::Take(input.raw(), plan.split, SizeOf(input.type()), positions,
              call.out.y.mutable_raw(), call.pool);
    return Ok();
  }
};

}  // namespace tenon::ops

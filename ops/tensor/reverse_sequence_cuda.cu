#include "ops/core/kernel.h"
#include "ops/cuda/launch.h"
#include "ops/cuda/positions.h"
#include "ops/tensor/reverse_sequence_op.h"

namespace tenon::ops {

struct ReverseSequenceCuda {
  struct Plan {
    AxisSplit split;  // With time and batch as one axis.
    size_t scratch_bytes;
  };

  Result<Plan> Reshape(const Call<ReverseSequenceOp>& call) const {
    const Shape& shape = call.in.input.shape();
    const int64_t slices = shape[0] * shape[1];
    return Plan{{1, slices, Product(shape.slice(2))}, slices * sizeof(int64_t)};
  }

  Status Run(const Call<ReverseSequenceOp>& call, const Plan& plan) const {
    const Shape& shape = call.in.input.shape();
    const int64_t steps = shape[call.op.time_axis], columns = shape[1];
    const bool time_first = call.op.time_axis == 0;
    const int64_t* const lengths = call.in.sequence_lens.data<int64_t>();
    auto* const positions = reinterpret_cast<int64_t*>(call.scratch);
    const cuda::Faults faults = cuda::FaultsOf(call);
    TENON_TRY(cuda::ForEach(
        call.stream, plan.split.extent, [=] __device__(int64_t i) {
          const int64_t step = time_first ? i / columns : i % columns;
          const int64_t length =
              lengths[time_first ? i % columns : i / columns];
          positions[i] = i;
          if (length < 0 || length > steps)
            return faults.Report(cuda::Fault::Kind::kCount, length, steps);
          if (step < length)
            positions[i] +=
                (length - 1 - 2 * step) * (time_first ? columns : 1);
        }));
    return cuda::Take(call, plan.split, {positions, plan.split.extent});
  }
};

}  // namespace tenon::ops

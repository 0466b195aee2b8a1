#include "ops/core/kernel.h"
#include "ops/cuda/compaction.h"
#include "ops/cuda/launch.h"
#include "ops/cuda/real_parts.h"
#include "ops/index/non_zero_op.h"
#include "ops/shared/scratch.h"

namespace tenon::ops {

struct NonZeroCuda {
  // The list of marked positions takes the start of the scratch space.
  struct Plan {
    ScratchArray<bool> marks;
    size_t scratch_bytes;
  };

  Result<Plan> Reshape(const Call<NonZeroOp>& call) const {
    ScratchLayout scratch;
    scratch.AddBytes(cuda::MarkedScratchBytes(call.in.x.size()));
    TENON_ASSIGN(const auto marks, scratch.Add<bool>(call.in.x.shape()));
    return Plan{marks, scratch.bytes()};
  }

  static Status Mark(const Tensor& input, bool* marks, Stream& stream) {
    const cuda::RealParts x(input);
    return cuda::ForEach(stream, input.size(), [=] __device__(int64_t i) {
      marks[i] = x.numbers.Read<double>(x.parts * i) != 0 ||
                 (x.parts == 2 && x.numbers.Read<double>(2 * i + 1) != 0);
    });
  }

  static Status WriteCoordinates(cuda::Positions found, AxisSplit axis,
                                 int64_t* row, Stream& stream) {
    return cuda::ForEach(stream, found.count, [=] __device__(int64_t i) {
      row[i] = found.data[i] / axis.inner % axis.extent;
    });
  }

  Status Run(const Call<NonZeroOp>& call, const Plan& plan) const {
    const Tensor& x = call.in.x;
    const bool is_marks = x.type() == ElementType::kBool;
    if (!is_marks) TENON_TRY(Mark(x, plan.marks.In(call.scratch), call.stream));
    TENON_ASSIGN(const cuda::Positions found,
                 cuda::ListMarked(
                     is_marks ? x.data<bool>() : plan.marks.In(call.scratch),
                     x.size(), call.scratch, call));
    TENON_ASSIGN(
        call.out.y,
        Tensor::Allocate(ElementType::kInt64,
                         {std::ssize(x.shape()), found.count}, call.device));
    for (size_t axis = 0; axis < x.rank(); ++axis) {
      TENON_TRY(WriteCoordinates(
          found, SplitAt(x.shape(), axis),
          call.out.y.mutable_data<int64_t>() + axis * found.count,
          call.stream));
    }
    return Ok();
  }
};

}  // namespace tenon::ops

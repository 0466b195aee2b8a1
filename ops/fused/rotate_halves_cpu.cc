#include "ops/core/kernel.h"
#include "ops/cpu/attention/rotate.h"
#include "ops/cpu/elementwise/loop_nest.h"
#include "ops/fused/rotate_halves_op.h"

namespace tenon::ops {

template <typename T>
struct RotateHalvesCpu {
  // Over the rows of the output, with the offsets of the inputs' rows.
  using Plan = cpu::LoopNest;

  Result<Plan> Reshape(const Call<RotateHalvesOp>& call) const {
    const Shape& shape = call.out.y.shape();
    Plan rows;
    for (size_t axis = 0; axis + 1 < shape.size(); ++axis) {
      const auto stride = [&](const Tensor& input) -> int64_t {
        const int64_t own = std::ssize(input.shape()) -
                            static_cast<int64_t>(shape.size() - axis);
        return own < 0 || input.shape()[own] == 1
                   ? 0
                   : Product(input.shape().slice(own + 1));
      };
      rows.Append(
          {shape[axis],
           {stride(call.in.x), stride(call.in.cos), stride(call.in.sin)}});
    }
    return rows;
  }

  Status Run(const Call<RotateHalvesOp>& call, const Plan& rows) const {
    const int64_t size = call.out.y.shape().back();
    const auto rotate = [&](int64_t row, int64_t count, cpu::Offsets at) {
      for (const int64_t end = row + count; row < end; ++row) {
        const cpu::Rotation<T> rotation = {
            .cosines = call.in.cos.data<T>() + at[1],
            .sines = call.in.sin.data<T>() + at[2],
            .pairs = size / 2,
            .interleaved = false,
            .second_angles = size / 2};
        rotation.template Turn<false>(
            call.in.x.data<T>() + at[0],
            call.out.y.mutable_data<T>() + row * size);
        Plan::Advance(at, rows.loop(0).strides, 1);
      }
    };
    call.pool.ForEachRange(rows.steps(), GrainFor(size),
                           [&](int64_t begin, int64_t end) {
                             rows.ForEachRun(begin, end, rotate);
                           });
    return Ok();
  }
};

}  // namespace tenon::ops

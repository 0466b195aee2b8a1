#include <cstddef>
#include <cstdint>

#include "ops/cpu/copy/copies.h"
#include "ops/cpu/copy/join_rows.h"
#include "ops/tensor/concat_kernel.h"
#include "ops/tensor/concat_op.h"

namespace tenon::ops {

// With many rows, as channel-last images have, it writes them in order. With
// few, threads share the copy of each part.
class ConcatCpu {
 public:
  using ByParts = ConcatKernel<cpu::Copies>;
  using Plan = ByParts::Plan;

  Result<Plan> Reshape(const Call<ConcatOp>& call) const {
    return Rows(call) >= kManyRows ? Plan() : ByParts().Reshape(call);
  }

  Status Run(const Call<ConcatOp>& call, const Plan& plan) const {
    const int64_t rows = Rows(call);
    if (rows < kManyRows) return ByParts().Run(call, plan);
    const auto row_bytes = [rows](const Tensor& tensor) {
      return static_cast<int64_t>(tensor.bytes()) / rows;
    };
    const auto part = [&](size_t i) {
      const Tensor& input = call.in.inputs[i];
      return cpu::DenseRows{input.raw(), row_bytes(input)};
    };
    Tensor& output = call.out.concat_result;
    cpu::JoinRows(call.in.inputs.size(), part, rows, row_bytes(output),
                  output.mutable_raw(), call.pool);
    return Ok();
  }

 private:
  static constexpr int64_t kManyRows = 128;

  static int64_t Rows(const Call<ConcatOp>& call) {
    const Shape& shape = call.out.concat_result.shape();
    return SplitAt(shape, call.op.axis.In(shape.size())).outer;
  }
};

}  // namespace tenon::ops

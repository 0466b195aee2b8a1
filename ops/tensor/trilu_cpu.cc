#include <algorithm>
#include <cstring>

#include "ops/core/kernel.h"
#include "ops/tensor/trilu_op.h"

namespace tenon::ops {

struct TriluCpu {
  Status Run(const Call<TriluOp>& call) const {
    const Tensor& input = call.in.input;
    const int64_t rows = input.shape()[input.rank() - 2];
    const int64_t columns = input.shape().back();
    const int64_t k = call.in.k != nullptr ? *call.in.k->data<int64_t>() : 0;
    const bool upper = call.op.upper;
    // In row 0, the column at which the right-hand side of the cut starts.
    const int64_t first_cut = std::clamp(k, -rows, columns) + (upper ? 0 : 1);
    const size_t size = SizeOf(input.type());
    const size_t width = columns * size;

    const auto write_rows = [&](int64_t begin, int64_t end) {
      for (int64_t i = begin, row = begin % rows; i < end; ++i) {
        const std::byte* source = input.raw() + i * width;
        std::byte* target = call.out.output.mutable_raw() + i * width;
        const size_t cut =
            std::clamp<int64_t>(first_cut + row, 0, columns) * size;
        if (upper) {
          std::memset(target, 0, cut);
          std::memcpy(target + cut, source + cut, width - cut);
        } else {
          std::memcpy(target, source, cut);
          std::memset(target + cut, 0, width - cut);
        }
        if (++row == rows) row = 0;
      }
    };
    call.pool.ForEachRange(input.size() / columns, GrainFor(columns),
                           write_rows);
    return Ok();
  }
};

}  // namespace tenon::ops

#include <algorithm>
#include <cstring>

#include "ops/core/kernel.h"
#include "ops/cpu/convert/convert.h"
#include "ops/tensor/eye_like_op.h"

namespace tenon::ops {

struct EyeLikeCpu {
  Status Run(const Call<EyeLikeOp>& call) const {
    Tensor& output = call.out.output;
    const int64_t rows = output.shape()[0];
    const int64_t columns = output.shape()[1];
    const int64_t k = std::clamp(call.op.k, -rows, columns);
    const size_t size = SizeOf(output.type());
    constexpr bool kTrue = true;
    uint64_t one = 0;
    cpu::Convert(ElementType::kBool, &kTrue, output.type(), &one, 1);

    call.pool.ForEachRange(
        rows, GrainFor(columns), [&](int64_t begin, int64_t end) {
          for (int64_t row = begin; row < end; ++row) {
            std::byte* target = output.mutable_raw() + row * columns * size;
            std::memset(target, 0, columns * size);
            if (row + k < 0 || row + k >= columns) continue;
            std::memcpy(target + (row + k) * size, &one, size);
          }
        });
    return Ok();
  }
};

}  // namespace tenon::ops

#include <algorithm>
#include <cstring>

#include "ops/core/kernel.h"
#include "ops/cpu/copy/dense_copy.h"
#include "ops/index/tensor_scatter_op.h"

namespace tenon::ops {

struct TensorScatterCpu {
  static Status CheckStarts(const Call<TensorScatterOp>& call, int64_t steps,
                            int64_t capacity) {
    if (call.in.write_indices == nullptr ||
        call.op.mode == TensorScatterOp::Mode::kCircular) {
      return Ok();
    }
    for (const int64_t start : call.in.write_indices->values<int64_t>()) {
      if (start < 0 || start > capacity - steps) {
        return Invalid(steps, " steps from ", start,
                       " on do not fit in a cache of ", capacity);
      }
    }
    return Ok();
  }

  Status Run(const Call<TensorScatterOp>& call) const {
    const auto& [cache, update, starts] = call.in;
    const size_t axis = call.op.axis.In(cache.rank());
    const auto [runs, capacity, inner] = SplitAt(cache.shape(), axis);
    const int64_t steps = update.shape()[axis];
    TENON_TRY(CheckStarts(call, steps, capacity));

    std::byte* output = call.out.present_cache.mutable_raw();
    cpu::DenseCopy(cache.raw(), output, cache.bytes(), call.pool);
    if (steps == 0) return Ok();
    const int64_t runs_per_entry = runs / cache.shape()[0];
    const size_t step_bytes = inner * SizeOf(cache.type());
    const auto write_runs = [&](int64_t begin, int64_t end) {
      for (int64_t run = begin; run < end; ++run) {
        int64_t start = 0;
        if (starts != nullptr) {
          start = starts->data<int64_t>()[run / runs_per_entry] % capacity;
          if (start < 0) start += capacity;
        }
        const std::byte* source = update.raw() + run * steps * step_bytes;
        std::byte* target = output + run * capacity * step_bytes;
        const size_t head = std::min(steps, capacity - start) * step_bytes;
        std::memcpy(target + start * step_bytes, source, head);
        std::memcpy(target, source + head, steps * step_bytes - head);
      }
    };
    call.pool.ForEachRange(runs, GrainFor(steps * inner), write_runs);
    return Ok();
  }
};

}  // namespace tenon::ops

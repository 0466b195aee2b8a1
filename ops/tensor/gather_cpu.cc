#include <cstring>
#include <span>

#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/element_size.h"
#include "ops/tensor/gather_op.h"

namespace tenon::ops {

template <typename Index>
struct GatherCpu {
  Status Run(const Call<GatherOp>& call) const {
    const Tensor& data = call.in.data;
    const size_t axis = call.op.axis.In(data.rank());
    const auto [outer, extent, inner] = SplitAt(data.shape(), axis);
    const std::span<const Index> indices = call.in.indices.values<Index>();
    for (const Index index : indices) {
      if (index < -extent || index >= extent) {
        return Invalid("index ", index, " is out of range for axis ", axis,
                       " of ", data.shape());
      }
    }

    const int64_t count = std::ssize(indices);
    const auto copy_slices = [&](auto bytes, int64_t begin, int64_t end) {
      const std::byte* block = data.raw() + begin / count * extent * bytes;
      std::byte* target = call.out.output.mutable_raw();
      for (int64_t slice = begin, i = begin % count; slice < end; ++slice) {
        const int64_t index = indices[i] < 0 ? indices[i] + extent : indices[i];
        std::memcpy(target + slice * bytes, block + index * bytes, bytes);
        if (++i == count) {
          i = 0;
          block += extent * bytes;
        }
      }
    };
    const size_t size = SizeOf(data.type());
    call.pool.ForEachRange(
        outer * count, GrainFor(inner), [&](int64_t begin, int64_t end) {
          if (inner > 1) return copy_slices(inner * size, begin, end);
          cpu::WithElementSize(
              size, [&](auto bytes) { copy_slices(bytes, begin, end); });
        });
    return Ok();
  }
};

}  // namespace tenon::ops

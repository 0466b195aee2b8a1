#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "ops/contrib/block_gather.h"
#include "ops/contrib/gather_block_quantized_op.h"
#include "ops/core/kernel.h"
#include "ops/cpu/convert/convert.h"

namespace tenon::ops {

struct GatherBlockQuantizedCpu {
  static void WriteLine(const BlockGather& gather, int64_t number,
                        const Tensor& scales, std::byte* output) {
    constexpr int64_t kChunk = 256;
    const ElementType type = scales.type();
    // Neighbours mostly share a scale, which is then converted once.
    int64_t held = -1;
    float wide = 0;
    const auto scale = [&](int64_t at) {
      if (std::exchange(held, at) != at)
        cpu::Convert(type, scales.raw() + at * SizeOf(type),
                     ElementType::kFloat32, &wide, 1);
      return wide;
    };
    const BlockGather::Line line = gather.LineAt(number);
    for (int64_t first = 0; first < gather.length(); first += kChunk) {
      const int64_t count = std::min(kChunk, gather.length() - first);
      float values[kChunk];
      for (int64_t i = 0; i < count; ++i)
        values[i] = gather.At(line, first + i, scale);
      cpu::Convert(ElementType::kFloat32, values, type,
                   output + (number * gather.length() + first) * SizeOf(type),
                   count);
    }
  }

  Status Run(const Call<GatherBlockQuantizedOp>& call) const {
    const BlockGather gather(call);
    Tensor& output = call.out.output;
    call.pool.ForEachRange(
        output.size() / gather.length(), GrainFor(gather.length()),
        [&](int64_t begin, int64_t end) {
          for (int64_t number = begin; number < end; ++number)
            WriteLine(gather, number, call.in.scales, output.mutable_raw());
        });
    return Ok();
  }
};

}  // namespace tenon::ops

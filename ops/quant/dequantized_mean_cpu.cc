#include <algorithm>
#include <cstdint>

#include "ops/core/kernel.h"
#include "ops/cpu/quantized/byte_array.h"
#include "ops/cpu/quantized/byte_pools.h"
#include "ops/quant/dequantized_mean_op.h"

namespace tenon::ops {

struct DequantizedMeanCpu {
  Status Run(const Call<DequantizedMeanOp>& call) const {
    constexpr int64_t kBlockChannels = 128;
    const Tensor& x = call.in.x;
    const int64_t images = x.shape()[0], channels = x.shape().back();
    if (call.out.y.size() == 0) return Ok();
    const int64_t pixels = x.size() / images / channels;
    const cpu::ByteArray bytes = {reinterpret_cast<const uint8_t*>(x.raw()),
                                  x.type() == ElementType::kInt8};
    const double unit =
        pixels > 0 ? call.op.scale / static_cast<double>(pixels) : 0;
    const int64_t blocks = CeilDiv(channels, kBlockChannels);
    const auto average = [&](int64_t begin, int64_t end) {
      for (int64_t i = begin; i < end; ++i) {
        const int64_t image = i / blocks, first = i % blocks * kBlockChannels;
        const int64_t count = std::min(kBlockChannels, channels - first);
        int64_t totals[kBlockChannels];
        std::fill_n(totals, count, -pixels * call.op.zero_point);
        cpu::AddByteColumns(bytes.From(image * pixels * channels + first),
                            pixels, count, channels, totals);
        float* const means =
            call.out.y.mutable_data<float>() + image * channels + first;
        for (int64_t j = 0; j < count; ++j)
          means[j] = static_cast<float>(static_cast<double>(totals[j]) * unit);
      }
    };
    call.pool.ForEachRange(images * blocks, GrainFor(8 * pixels), average);
    return Ok();
  }
};

}  // namespace tenon::ops

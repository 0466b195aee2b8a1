#include <cstddef>
#include <cstdint>

#include "ops/core/kernel.h"
#include "ops/cpu/convert/convert.h"
#include "ops/quant/dequantize_packed_op.h"
#include "ops/shared/gguf/decode.h"
#include "ops/shared/gguf/format.h"

namespace tenon::ops {

struct DequantizePackedCpu {
  Status Run(const Call<DequantizePackedOp>& call) const {
    const auto format = static_cast<size_t>(call.op.format);
    const gguf::Block block = gguf::kBlocks[format];
    Tensor& y = call.out.y;
    const auto decode = [&](int64_t begin, int64_t end) {
      float values[gguf::kLargestBlock];
      for (int64_t i = begin; i < end; ++i) {
        gguf::DecodeBlock(format, call.in.x.data<uint8_t>() + i * block.bytes,
                          values);
        cpu::Convert(ElementType::kFloat32, values, y.type(),
                     y.mutable_raw() + i * block.elements * SizeOf(y.type()),
                     block.elements);
      }
    };
    call.pool.ForEachRange(y.size() / block.elements, GrainFor(block.elements),
                           decode);
    return Ok();
  }
};

}  // namespace tenon::ops

#include "ops/core/kernel.h"
#include "ops/cuda/any_array.h"
#include "ops/cuda/launch.h"
#include "ops/quant/dequantize_packed_op.h"
#include "ops/shared/gguf/decode.h"

namespace tenon::ops {

struct DequantizePackedCuda {
  Status Run(const Call<DequantizePackedOp>& call) const {
    const auto format = static_cast<size_t>(call.op.format);
    const gguf::Block block = gguf::kBlocks[format];
    const uint8_t* const x = call.in.x.data<uint8_t>();
    Tensor& output = call.out.y;
    const auto y = cuda::AnyFloats::Of(&output);
    return cuda::ForEach(call.stream, output.size(), [=] __device__(int64_t i) {
      float value = 0;
      gguf::DecodeBlock(
          format, x + i / block.elements * block.bytes,
          gguf::OneElement{static_cast<int>(i % block.elements), &value});
      y.Write(i, value);
    });
  }
};

}  // namespace tenon::ops

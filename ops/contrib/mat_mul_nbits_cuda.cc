#include "ops/contrib/mat_mul_nbits_op.h"
#include "ops/core/kernel.h"
#include "ops/cuda/block_quantized.h"

namespace tenon::ops {

template <typename T>
struct MatMulNBitsCuda {
  Status Run(const Call<MatMulNBitsOp>& call) const {
    const MatMulNBitsOp& op = call.op;
    if (call.in.g_idx != nullptr)
      return Unsupported(
          "on a GPU, g_idx must be a constant that fills each block");
    return cuda::BlockQuantizedProduct<T>{
        .a = call.in.a.data<T>(),
        .codes = call.in.b.data<uint8_t>(),
        .scales = call.in.scales.data<T>(),
        .zero_points = call.in.zero_points,
        .bias = DataOrNull<T>(call.in.bias),
        .y = call.out.y.mutable_data<T>(),
        .rows = call.out.y.size() / op.n,
        .columns = static_cast<int>(op.n),
        .depth = static_cast<int>(op.k),
        .bits = static_cast<int>(op.bits),
        .block_size = static_cast<int>(op.block_size)}
        .Run(call.stream);
  }
};

}  // namespace tenon::ops

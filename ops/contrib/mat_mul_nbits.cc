#include "ops/contrib/block_quantized_shapes.h"
#include "ops/contrib/mat_mul_nbits_op.h"

namespace tenon::ops {

Status InferMatMulNBits(const Infer<MatMulNBitsOp>& node) {
  const auto& in = node.in;
  const MatMulNBitsOp& op = node.op;
  if (op.bits != 2 && op.bits != 4 && op.bits != 8)
    return Unsupported("bits must be 2, 4 or 8, not ", op.bits);
  if (op.block_size % 16 != 0)
    return Invalid("block_size must be a multiple of 16, not ", op.block_size);
  const int64_t blocks = CeilDiv(op.k, op.block_size);
  const bool packed_zeros = in.zero_points != nullptr &&
                            in.zero_points->type.element == ElementType::kUint8;
  TENON_TRY(
      ExpectSize("B", &in.b, op.n * blocks * (op.block_size * op.bits / 8)));
  TENON_TRY(ExpectSize("scales", &in.scales, op.n * blocks));
  TENON_TRY(ExpectSize(
      "zero_points", in.zero_points,
      op.n * (packed_zeros ? CeilDiv(blocks * op.bits, 8) : blocks)));
  if (in.g_idx != nullptr && in.g_idx->shape &&
      Conflict(in.g_idx->size(), op.k) &&
      Conflict(in.g_idx->size(), blocks * op.block_size))
    return ExpectSize("g_idx", in.g_idx, op.k);
  TENON_TRY(ExpectSize("bias", in.bias, op.n));
  return InferBlockQuantizedMatMul(node);
}

}  // namespace tenon::ops

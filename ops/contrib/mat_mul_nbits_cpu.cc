#include <cstdint>
#include <span>

#include "ops/contrib/cpu_coded_product.h"
#include "ops/contrib/mat_mul_nbits_op.h"
#include "ops/cpu/quantized/coded_matrix.h"

namespace tenon::ops {

struct NBitsFormat {
  template <typename Inputs>
  static auto Weights(const Inputs& in) {
    return SmallVector<decltype(&in.b)>{&in.b, &in.scales, in.zero_points};
  }

  static uint8_t CodeAt(const uint8_t* bytes, int64_t index, int64_t bits) {
    const uint64_t bit = index * bits;
    return bytes[bit / 8] >> bit % 8 & ((1 << bits) - 1);
  }

  static float Zero(const Tensor* zeros, const cpu::CodeFormat& format,
                    int64_t column, int64_t block) {
    if (zeros == nullptr) return static_cast<float>(1 << (format.bits - 1));
    if (zeros->type() == ElementType::kFloat32)
      return zeros->data<float>()[column * format.blocks() + block];
    const int64_t column_bytes = CeilDiv(format.blocks() * format.bits, 8);
    return CodeAt(zeros->data<uint8_t>() + column * column_bytes, block,
                  format.bits);
  }

  static Result<cpu::CodedMatrix> Pack(const MatMulNBitsOp& op,
                                       std::span<const Tensor* const> weights,
                                       ThreadPool& pool) {
    const cpu::CodeFormat format = {static_cast<int>(op.bits), op.k,
                                    op.block_size};
    const int64_t count = format.blocks();
    const auto read = [&](int64_t column, uint8_t* codes,
                          cpu::CodedMatrix::Block* blocks) {
      const uint8_t* bytes = weights[0]->data<uint8_t>() +
                             column * count * (op.block_size * op.bits / 8);
      for (int64_t k = 0; k < format.depth; ++k)
        codes[k] = CodeAt(bytes, k, format.bits);
      for (int64_t i = 0; i < count; ++i)
        blocks[i] = {weights[1]->data<float>()[column * count + i],
                     Zero(weights[2], format, column, i)};
    };
    return cpu::CodedMatrix::Pack(format, op.n, read, pool);
  }
};

template <typename T>
using MatMulNBitsCpu = CodedProductCpu<MatMulNBitsOp, NBitsFormat>;

}  // namespace tenon::ops

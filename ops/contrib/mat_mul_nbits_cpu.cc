#include <cstdint>
#include <span>
#include <string_view>

#include "ops/contrib/cpu_block_quantized.h"
#include "ops/contrib/mat_mul_nbits_op.h"
#include "ops/cpu/dense/block_quantized_weights.h"

namespace tenon::ops {

struct NBitsFormat {
  template <typename Inputs>
  static auto Sources(const Inputs& in) {
    return SmallVector<decltype(&in.b)>{&in.b, &in.scales, in.zero_points};
  }

  static constexpr std::string_view kName = "blocks";

  static cpu::CodeFormat CodesOf(const MatMulNBitsOp& op) {
    return {static_cast<int>(op.bits), op.k, op.block_size};
  }

  static void Pack(const MatMulNBitsOp& /*op*/,
                   const cpu::BlockQuantizedWeights& weights,
                   std::span<const Tensor* const> sources, std::byte* packed,
                   ThreadPool& pool) {
    weights.Pack(*sources[0], *sources[1], sources[2], packed, pool);
  }
};

template <typename T>
using MatMulNBitsCpu = BlockQuantizedMatMulCpu<MatMulNBitsOp, NBitsFormat>;

}  // namespace tenon::ops

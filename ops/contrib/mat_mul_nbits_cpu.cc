#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "ops/contrib/cpu_block_quantized.h"
#include "ops/contrib/mat_mul_nbits_op.h"
#include "ops/cpu/dense/block_quantized_weights.h"

namespace tenon::ops {

struct NBitsFormat {
  using Sources = std::span<const Tensor* const>;

  template <typename Inputs>
  static auto SourcesOf(const Inputs& in) {
    return SmallVector<decltype(&in.b)>{&in.b, &in.scales, in.zero_points,
                                        in.g_idx};
  }

  static constexpr std::string_view kName = "nbits";

  // With `g_idx`, each weight is a block of its own. That is large and slow,
  // and serves only what the pass undo_activation_order has left.
  static cpu::CodeFormat CodesOf(const MatMulNBitsOp& op, Sources sources) {
    return {.bits = static_cast<int>(op.bits),
            .depth = op.k,
            .block_length = sources[3] != nullptr ? 1 : op.block_size,
            .zero_points = cpu::KindOf(sources[2])};
  }

  static Status Check(const MatMulNBitsOp& op, Sources sources) {
    const int64_t blocks = CeilDiv(op.k, op.block_size);
    for (int64_t k = 0; sources[3] != nullptr && k < op.k; ++k) {
      const int32_t block = sources[3]->data<int32_t>()[k];
      if (block < 0 || block >= blocks)
        return Invalid("g_idx names block ", block, ", but there are ", blocks);
    }
    return Ok();
  }

  static void Pack(const MatMulNBitsOp& op,
                   const cpu::BlockQuantizedWeights& weights, Sources sources,
                   std::byte* packed, ThreadPool& pool) {
    if (sources[3] == nullptr)
      return weights.Pack(*sources[0], *sources[1], sources[2], packed, pool);
    cpu::CodeFormat stored = weights.format;
    stored.block_length = op.block_size;
    const auto read = [&](int64_t column, uint8_t* codes,
                          cpu::BlockQuantizedWeights::Block* blocks) {
      std::vector<cpu::BlockQuantizedWeights::Block> shared(stored.blocks());
      cpu::ReadNBitsColumn(stored, *sources[0], *sources[1], sources[2], column,
                           codes, shared.data());
      for (int64_t k = 0; k < op.k; ++k)
        blocks[k] = shared[sources[3]->data<int32_t>()[k]];
    };
    weights.Pack(read, packed, pool);
  }
};

template <typename T>
using MatMulNBitsCpu = BlockQuantizedMatMulCpu<MatMulNBitsOp, NBitsFormat>;

}  // namespace tenon::ops

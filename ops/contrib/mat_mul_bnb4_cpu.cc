#include <cstdint>
#include <numeric>
#include <span>
#include <string_view>

#include "ops/contrib/bnb4_codebooks.h"
#include "ops/contrib/cpu_block_quantized.h"
#include "ops/contrib/mat_mul_bnb4_op.h"
#include "ops/cpu/dense/block_quantized_weights.h"

namespace tenon::ops {

struct Bnb4Format {
  template <typename Inputs>
  static auto SourcesOf(const Inputs& in) {
    return SmallVector<decltype(&in.b)>{&in.b, &in.absmax};
  }

  // The codebook plays no part in packing.
  static constexpr std::string_view kName = "bnb4";

  // The file's blocks run on from column to column. These never straddle one.
  static cpu::CodeFormat CodesOf(const MatMulBnb4Op& op,
                                 std::span<const Tensor* const> /*sources*/) {
    return {4, op.k, std::gcd(op.k, op.block_size),
            kBnb4Codebooks.values[op.quant_type]};
  }

  static void Pack(const MatMulBnb4Op& op,
                   const cpu::BlockQuantizedWeights& weights,
                   std::span<const Tensor* const> sources, std::byte* packed,
                   ThreadPool& pool) {
    const cpu::CodeFormat& format = weights.format;
    const auto read = [&](int64_t column, uint8_t* codes,
                          cpu::BlockQuantizedWeights::Block* blocks) {
      const uint8_t* bytes = sources[0]->data<uint8_t>();
      const int64_t first = column * format.depth;
      for (int64_t at = first; at < first + format.depth; ++at)
        *codes++ = bytes[at / 2] >> (at % 2 == 0 ? 4 : 0) & 15;
      for (int64_t at = first; at < first + format.depth;
           at += format.block_length)
        *blocks++ = {sources[1]->data<float>()[at / op.block_size], 0};
    };
    weights.Pack(read, packed, pool);
  }
};

template <typename T>
using MatMulBnb4Cpu = BlockQuantizedMatMulCpu<MatMulBnb4Op, Bnb4Format>;

}  // namespace tenon::ops

#include <cstdint>
#include <numeric>
#include <span>

#include "ops/contrib/cpu_coded_product.h"
#include "ops/contrib/mat_mul_bnb4_op.h"
#include "ops/cpu/quantized/coded_matrix.h"

namespace tenon::ops {

struct Bnb4Format {
  static constexpr float kTables[2][16] = {
      {0, 1.f / 192, 2.f / 3, 1, 1.f / 3, 0.5f, 1.f / 6, 0.25f, -0.f,
       -1.f / 192, -2.f / 3, -1, -1.f / 3, -0.5f, -1.f / 6, -0.25f},
      // Quantiles of the normal distribution.
      {-1, -0.6961928f, -0.52507305f, -0.3949175f, -0.28444138f, -0.18477343f,
       -0.091050036f, 0, 0.0795803f, 0.1609302f, 0.2461123f, 0.33791524f,
       0.44070983f, 0.562617f, 0.72295684f, 1}};

  template <typename Inputs>
  static auto Weights(const Inputs& in) {
    return SmallVector<decltype(&in.b)>{&in.b, &in.absmax};
  }

  static Result<cpu::CodedMatrix> Pack(const MatMulBnb4Op& op,
                                       std::span<const Tensor* const> weights,
                                       ThreadPool& pool) {
    // The file's blocks run on from column to column. These never straddle one.
    const cpu::CodeFormat format = {4, op.k, std::gcd(op.k, op.block_size),
                                    kTables[op.quant_type]};
    const auto read = [&](int64_t column, uint8_t* codes,
                          cpu::CodedMatrix::Block* blocks) {
      const uint8_t* bytes = weights[0]->data<uint8_t>();
      const int64_t first = column * format.depth;
      for (int64_t at = first; at < first + format.depth; ++at)
        *codes++ = bytes[at / 2] >> (at % 2 == 0 ? 4 : 0) & 15;
      for (int64_t at = first; at < first + format.depth;
           at += format.block_length)
        *blocks++ = {weights[1]->data<float>()[at / op.block_size], 0};
    };
    return cpu::CodedMatrix::Pack(format, op.n, read, pool);
  }
};

template <typename T>
using MatMulBnb4Cpu = CodedProductCpu<MatMulBnb4Op, Bnb4Format>;

}  // namespace tenon::ops

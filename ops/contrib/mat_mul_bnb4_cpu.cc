#include <cstdint>
#include <numeric>
#include <span>

#include "ops/contrib/bnb4_codebooks.h"
#include "ops/contrib/cpu_coded_product.h"
#include "ops/contrib/mat_mul_bnb4_op.h"
#include "ops/cpu/quantized/coded_matrix.h"

namespace tenon::ops {

struct Bnb4Format {
  template <typename Inputs>
  static auto Weights(const Inputs& in) {
    return SmallVector<decltype(&in.b)>{&in.b, &in.absmax};
  }

  static Result<cpu::CodedMatrix> Pack(const MatMulBnb4Op& op,
                                       std::span<const Tensor* const> weights,
                                       ThreadPool& pool) {
    // The file's blocks run on from column to column. These never straddle one.
    const cpu::CodeFormat format = {4, op.k, std::gcd(op.k, op.block_size),
                                    kBnb4Codebooks.values[op.quant_type]};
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

#include "ops/contrib/bnb4_codebooks.h"
#include "ops/contrib/mat_mul_bnb4_op.h"
#include "ops/core/kernel.h"
#include "ops/cuda/decoded_product.h"

namespace tenon::ops {
namespace {

__device__ const Bnb4Codebooks kCodebooksOnGpu = kBnb4Codebooks;

template <typename T>
struct Bnb4Weights {
  __device__ float At(int column, int k) const {
    const uint64_t at = column * depth + k;
    const int code = codes[at / 2] >> (at % 2 == 0 ? 4 : 0) & 15;
    return kCodebooksOnGpu.values[codebook][code] *
           cuda::Widen(absmax[at / block_size]);
  }

  const uint8_t* codes;
  const T* absmax;
  int64_t depth;
  int64_t block_size;
  int64_t codebook;
};

}  // namespace

template <typename T>
struct MatMulBnb4Cuda {
  Status Run(const Call<MatMulBnb4Op>& call) const {
    const MatMulBnb4Op& op = call.op;
    return cuda::DecodedProduct<T, Bnb4Weights<T>>{
        .a = call.in.a.data<T>(),
        .weights = {call.in.b.data<uint8_t>(), call.in.absmax.data<T>(), op.k,
                    op.block_size, op.quant_type},
        .bias = nullptr,
        .y = call.out.y.mutable_data<T>(),
        .rows = call.out.y.size() / op.n,
        .columns = op.n,
        .depth = op.k}
        .Run(call.stream);
  }
};

}  // namespace tenon::ops

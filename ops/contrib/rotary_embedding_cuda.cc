#include "ops/contrib/rotary_embedding_op.h"
#include "ops/core/kernel.h"
#include "ops/cuda/rotation.h"
#include "ops/cuda/stream.h"

namespace tenon::ops {

template <typename T>
struct RotaryEmbeddingCuda {
  Status Run(const Call<RotaryEmbeddingOp>& call) const {
    const auto& op = call.op;
    const auto& in = call.in;
    const int64_t row_length = in.cos_cache.shape()[1];
    const Shape& positions = in.position_ids.shape();
    const bool counts_up = positions.size() < 2;
    return cuda::Rotation<T>{
        .heads = HeadLayout::Of(
            in.input.shape(), op.num_heads > 0
                                  ? op.num_heads
                                  : in.input.shape().back() / (2 * row_length)),
        .pairs = op.rotary_embedding_dim > 0 ? op.rotary_embedding_dim / 2
                                             : row_length,
        .interleaved = op.interleaved,
        .cosines = in.cos_cache.data<T>(),
        .sines = in.sin_cache.data<T>(),
        .cache_rows = in.cos_cache.shape()[0],
        .row_length = row_length,
        .places = counts_up ? HeadStrides()
                            : HeadStrides::Broadcasting(
                                  {positions[0], 1, positions[1], 1}),
        .positions = in.position_ids.data<int64_t>(),
        .counts_up = counts_up,
        .allows_negative = false,
        .faults = cuda::FaultsOf(call)}
        .Run(in.input.data<T>(), call.out.output.mutable_data<T>(),
             call.stream);
  }
};

}  // namespace tenon::ops

#include "ops/attention/rotary_embedding_op.h"
#include "ops/core/kernel.h"
#include "ops/cuda/rotation.h"
#include "ops/cuda/stream.h"

namespace tenon::ops {

template <typename T>
struct RotaryEmbeddingCuda {
  Status Run(const Call<RotaryEmbeddingOp>& call) const {
    const auto& in = call.in;
    const Shape& cache = in.cos_cache.shape();
    const Shape& angles =
        in.position_ids != nullptr ? in.position_ids->shape() : cache;
    return cuda::Rotation<T>{
        .heads = HeadLayout::Of(in.x.shape(), call.op.num_heads.value_or(0)),
        .pairs = cache.back(),
        .interleaved = call.op.interleaved,
        .cosines = in.cos_cache.data<T>(),
        .sines = in.sin_cache.data<T>(),
        .cache_rows = cache[0],
        .row_length = cache.back(),
        .places = HeadStrides::Broadcasting({angles[0], 1, angles[1], 1}),
        .positions = DataOrNull<int64_t>(in.position_ids),
        .counts_up = false,
        .allows_negative = true,
        .faults = cuda::FaultsOf(call)}
        .Run(in.x.data<T>(), call.out.y.mutable_data<T>(), call.stream);
  }
};

}  // namespace tenon::ops

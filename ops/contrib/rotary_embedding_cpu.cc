#include <cstdint>

#include "ops/contrib/rotary_embedding_op.h"
#include "ops/core/kernel.h"
#include "ops/cpu/attention/rotate.h"
#include "ops/shared/head_layout.h"

namespace tenon::ops {

template <typename T>
class RotaryEmbeddingCpu {
 public:
  Status Run(const Call<RotaryEmbeddingOp>& call) const {
    const auto& op = call.op;
    const auto& in = call.in;
    const int64_t row_length = in.cos_cache.shape()[1];
    const int64_t pairs =
        op.rotary_embedding_dim > 0 ? op.rotary_embedding_dim / 2 : row_length;
    const auto heads = HeadLayout::Of(
        in.input.shape(), op.num_heads > 0
                              ? op.num_heads
                              : in.input.shape().back() / (2 * row_length));
    const auto rows = static_cast<uint64_t>(in.cos_cache.shape()[0]);
    for (int64_t i = 0; i < heads.batch * heads.length; ++i) {
      const uint64_t position =
          Position(in.position_ids, i / heads.length, i % heads.length);
      if (position >= rows)
        return Invalid("position ", static_cast<int64_t>(position),
                       " is out of range for caches of ", rows, " rows");
    }
    cpu::RotateHeads(
        heads, in.input.data<T>(), call.out.output.mutable_data<T>(), call.pool,
        [&](int64_t sample, int64_t token) -> cpu::Rotation<T> {
          const uint64_t first =
              Position(in.position_ids, sample, token) * row_length;
          return {in.cos_cache.data<T>() + first,
                  in.sin_cache.data<T>() + first, pairs, op.interleaved};
        });
    return Ok();
  }

 private:
  // A negative one is huge.
  static uint64_t Position(const Tensor& positions, int64_t sample,
                           int64_t token) {
    const int64_t* data = positions.data<int64_t>();
    if (positions.rank() < 2) return static_cast<uint64_t>(data[0]) + token;
    const Shape& shape = positions.shape();
    return data[sample % shape[0] * shape[1] + token % shape[1]];
  }
};

}  // namespace tenon::ops

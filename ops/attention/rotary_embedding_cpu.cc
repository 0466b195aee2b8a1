#include <cstdint>

#include "ops/attention/rotary_embedding_op.h"
#include "ops/core/kernel.h"
#include "ops/cpu/attention/rotate.h"
#include "ops/shared/head_layout.h"

namespace tenon::ops {

template <typename T>
class RotaryEmbeddingCpu {
 public:
  Status Run(const Call<RotaryEmbeddingOp>& call) const {
    TENON_TRY(CheckPositions(call));
    const auto heads =
        HeadLayout::Of(call.in.x.shape(), call.op.num_heads.value_or(0));
    const int64_t pairs = call.in.cos_cache.shape().back();
    cpu::RotateHeads(
        heads, call.in.x.data<T>(), call.out.y.mutable_data<T>(), call.pool,
        [&](int64_t sample, int64_t token) -> cpu::Rotation<T> {
          const int64_t first = CacheRow(call, sample, token) * pairs;
          return {call.in.cos_cache.data<T>() + first,
                  call.in.sin_cache.data<T>() + first, pairs,
                  call.op.interleaved};
        });
    return Ok();
  }

 private:
  static Status CheckPositions(const Call<RotaryEmbeddingOp>& call) {
    if (call.in.position_ids == nullptr) return Ok();
    const int64_t rows = call.in.cos_cache.shape()[0];
    for (const int64_t position : call.in.position_ids->values<int64_t>()) {
      if (position < -rows || position >= rows) {
        return Invalid("position ", position, " is out of range for caches of ",
                       rows, " rows");
      }
    }
    return Ok();
  }

  static int64_t CacheRow(const Call<RotaryEmbeddingOp>& call, int64_t sample,
                          int64_t token) {
    const Tensor* positions = call.in.position_ids;
    const Shape& cache = call.in.cos_cache.shape();
    const Shape& angles = positions != nullptr ? positions->shape() : cache;
    const int64_t index = (angles[0] == 1 ? 0 : sample) * angles[1] +
                          (angles[1] == 1 ? 0 : token);
    if (positions == nullptr) return index;
    const int64_t position = positions->data<int64_t>()[index];
    return position < 0 ? position + cache[0] : position;
  }
};

}  // namespace tenon::ops

#include "ops/contrib/rotary_embedding_op.h"
#include "ops/core/expected_shape.h"

namespace tenon::ops {

Status InferRotaryEmbedding(const Infer<RotaryEmbeddingOp>& node) {
  const Dims& shape = node.in.input.dims();
  node.out.output.shape = shape;
  const Dims& cache = node.in.cos_cache.dims();
  TENON_TRY(ExpectShape("sin_cache", &node.in.sin_cache, cache));
  const Dims& positions = node.in.position_ids.dims();
  TENON_TRY(
      CheckBroadcastsTo(positions, positions.size() == 2
                                       ? Dims{shape[0], shape[shape.size() - 2]}
                                       : Dims{1})
          .At("input position_ids"));
  if (!cache[1].is_number() || !shape.back().is_number()) return Ok();

  const int64_t whole = 2 * cache[1].number();
  const int64_t turned =
      node.op.rotary_embedding_dim > 0 ? node.op.rotary_embedding_dim : whole;
  if (turned == 0 || turned % 2 != 0 || turned > whole)
    return Invalid("caches of shape ", cache, " cannot turn ", turned,
                   " elements");
  const int64_t width = shape.back().number();
  const int64_t heads = node.op.num_heads;
  if (shape.size() == 3 && width % (heads > 0 ? heads : whole) != 0)
    return Invalid("the last axis of ", shape, " does not divide into heads");
  const int64_t size = shape.size() == 4 ? width
                       : heads > 0       ? width / heads
                                         : whole;
  return turned <= size
             ? Ok()
             : Invalid("a head of ", size, " elements cannot turn ", turned);
}

}  // namespace tenon::ops

#include "ops/attention/heads.h"
#include "ops/attention/rotary_embedding_op.h"
#include "ops/core/expected_shape.h"

namespace tenon::ops {

namespace {

Result<Dim> RotatedPairs(int64_t stated, Dim head_size) {
  if (head_size.is_number() && stated > head_size.number()) {
    return Invalid("rotary_embedding_dim is ", stated, ", but a head has only ",
                   head_size, " elements");
  }
  const Dim rotated = stated == 0 ? head_size : stated;
  if (rotated.is_number() && rotated.number() % 2 != 0) {
    return Invalid(rotated, " elements cannot be rotated in pairs");
  }
  return FloorDivide(rotated, 2);
}

}  // namespace

Status InferRotaryEmbedding(const Infer<RotaryEmbeddingOp>& node) {
  TENON_ASSIGN(const Heads x,
               Heads::Of(node.in.x.dims(), "num_heads", node.op.num_heads));
  TENON_ASSIGN(const Dim pairs,
               RotatedPairs(node.op.rotary_embedding_dim, x.size));

  const Fact* positions = node.in.position_ids;
  const size_t rank = positions != nullptr ? 2 : 3;
  TENON_TRY(CheckRank("cos_cache", &node.in.cos_cache, rank, rank));
  Dims cache = node.in.cos_cache.dims();
  cache.back() = pairs;
  TENON_TRY(ExpectShape("cos_cache", &node.in.cos_cache, cache));
  TENON_TRY(ExpectShape("sin_cache", &node.in.sin_cache, cache));

  const Dims& angles = positions != nullptr ? positions->dims() : cache;
  TENON_TRY(CheckBroadcastsTo({angles[0], angles[1]}, {x.batch, x.length})
                .At("input ", positions ? "position_ids" : "cos_cache"));
  node.out.y.shape = node.in.x.shape;
  return Ok();
}

}  // namespace tenon::ops

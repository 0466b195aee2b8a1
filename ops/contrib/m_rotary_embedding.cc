#include <optional>
#include <vector>

#include "ops/attention/rotary_embedding_op.h"
#include "ops/contrib/m_rotary_embedding_op.h"
#include "ops/core/expected_shape.h"
#include "ops/index/gather_elements_op.h"
#include "ops/math/mul_op.h"
#include "ops/shape/reshape_op.h"
#include "ops/shape/shape_op.h"
#include "ops/tensor/cast_op.h"
#include "ops/tensor/gather_op.h"
#include "ops/tensor/transpose_op.h"

namespace tenon::ops {
namespace {

// For each pair, which of a token's three positions it takes.
Result<std::vector<int64_t>> PositionOfPairs(const MRotaryEmbeddingOp& op) {
  const std::vector<int64_t>& sections = op.mrope_section;
  if (sections.size() != 3 || sections[0] + sections[1] + sections[2] == 0)
    return Invalid("mrope_section must have three values, not all of them 0");
  std::vector<int64_t> which;
  for (int64_t i = 0; i < 3; ++i) which.insert(which.end(), sections[i], i);
  if (op.mrope_layout == 1) {
    for (int64_t i = 0; i < std::ssize(which); ++i)
      which[i] = i / 3 < sections[i % 3] ? i % 3 : 0;
  }
  return which;
}

}  // namespace

// The operators that this expands to check the rest.
Status InferMRotaryEmbedding(const Infer<MRotaryEmbeddingOp>& node) {
  const Dims& x = node.in.input.dims();
  node.out.output.shape = x;
  TENON_TRY(ExpectShape("position_ids", &node.in.position_ids,
                        {3, x[0], x[x.size() - 2]}));
  return ExpectShape("sin_cache", &node.in.sin_cache, node.in.cos_cache.dims());
}

Result<ValueIds> ExpandMRotaryEmbedding(
    const Expansion<MRotaryEmbeddingOp>& node, Rewriter& rewriter) {
  const auto& [op, in, out] = node;
  TENON_ASSIGN(const std::vector<int64_t> which, PositionOfPairs(op));
  const int64_t pairs = std::ssize(which);
  const auto heads =
      op.num_heads > 0 ? std::optional(op.num_heads) : std::nullopt;
  const ValueId positions = rewriter.Emit(
      GatherOp{.axis = 2},
      {rewriter.Emit(TransposeOp{.perm = {1, 2, 0}}, {in.position_ids}),
       rewriter.Integers(which)});
  const ValueId rows =
      rewriter.Emit(ReshapeOp{}, {positions, rewriter.Integers({-1, pairs})});
  const auto of_tokens = [&](ValueId cache) {
    const ValueId turns =
        rewriter.Emit(ReshapeOp{.allowzero = true},
                      {rewriter.Emit(GatherElementsOp{}, {cache, rows}),
                       rewriter.Emit(ShapeOp{}, {positions})});
    if (op.scale == 1) return turns;
    const ValueId scale =
        rewriter.Emit(CastOp{.to = rewriter.fact(cache).type.element},
                      {rewriter.Constant(Tensor::Scalar(op.scale))});
    return rewriter.Emit(MulOp{}, {turns, scale});
  };
  return ValueIds{rewriter.Emit(
      RotaryEmbeddingOp{.num_heads = heads,
                        .rotary_embedding_dim = op.rotary_embedding_dim,
                        .interleaved = op.interleaved},
      {in.input, of_tokens(in.cos_cache), of_tokens(in.sin_cache)})};
}

}  // namespace tenon::ops

#include "ops/contrib/embed_layer_normalization_op.h"
#include "ops/contrib/embedding.h"
#include "ops/math/add_op.h"
#include "ops/norm/layer_normalization_op.h"
#include "ops/tensor/gather_op.h"

namespace tenon::ops {

Status InferEmbedLayerNormalization(
    const Infer<EmbedLayerNormalizationOp>& node) {
  TENON_TRY(InferEmbedding(node));
  if (Fact* sum = node.out.embedding_sum) sum->shape = node.out.output.shape;
  return Ok();
}

Result<ValueIds> ExpandEmbedLayerNormalization(
    const Expansion<EmbedLayerNormalizationOp>& node, Rewriter& rewriter) {
  const auto& in = node.in;
  ValueId sum = rewriter.Emit(GatherOp{}, {in.word_embedding, in.input_ids});
  const auto add = [&](ValueId table, ValueId ids) {
    sum =
        rewriter.Emit(AddOp{}, {sum, rewriter.Emit(GatherOp{}, {table, ids})});
  };
  add(in.position_embedding, in.position_ids != nullptr
                                 ? *in.position_ids
                                 : Positions(rewriter, in.input_ids));
  if (in.segment_ids != nullptr && in.segment_embedding != nullptr)
    add(*in.segment_embedding, *in.segment_ids);
  return ValueIds{
      rewriter.Emit(LayerNormalizationOp{.epsilon = node.op.epsilon},
                    {sum, in.gamma, in.beta}),
      MaskIndex(rewriter, in.input_ids, in.mask), sum};
}

}  // namespace tenon::ops

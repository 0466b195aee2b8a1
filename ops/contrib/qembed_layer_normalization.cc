#include "ops/contrib/embedding.h"
#include "ops/contrib/qembed_layer_normalization_op.h"
#include "ops/contrib/quantized.h"
#include "ops/math/add_op.h"
#include "ops/norm/layer_normalization_op.h"
#include "ops/tensor/gather_op.h"

namespace tenon::ops {

Status InferQEmbedLayerNormalization(
    const Infer<QEmbedLayerNormalizationOp>& node) {
  if (node.in.segment_embedding != nullptr && node.in.segment_scale == nullptr)
    return Invalid("segment_embedding needs segment_scale");
  return InferEmbedding(node);
}

Result<ValueIds> ExpandQEmbedLayerNormalization(
    const Expansion<QEmbedLayerNormalizationOp>& node, Rewriter& rewriter) {
  const auto& in = node.in;
  // The tables stay in bytes.
  const auto rows = [&](ValueId table, ValueId ids, ValueId scale,
                        const ValueId* zero_point) {
    return Dequantized(rewriter, rewriter.Emit(GatherOp{}, {table, ids}), scale,
                       zero_point);
  };
  TENON_ASSIGN(const ValueId words, rows(in.word_embedding, in.input_ids,
                                         in.word_scale, &in.word_zero_point));
  TENON_ASSIGN(const ValueId positions,
               rows(in.position_embedding, Positions(rewriter, in.input_ids),
                    in.position_scale, &in.position_zero_point));
  ValueId sum = rewriter.Emit(AddOp{}, {words, positions});
  if (in.segment_embedding != nullptr && in.segment_ids != nullptr &&
      in.segment_scale != nullptr) {
    TENON_ASSIGN(const ValueId segments,
                 rows(*in.segment_embedding, *in.segment_ids, *in.segment_scale,
                      in.segment_zero_point));
    sum = rewriter.Emit(AddOp{}, {sum, segments});
  }
  TENON_ASSIGN(
      const ValueId gamma,
      Dequantized(rewriter, in.gamma, in.gamma_scale, &in.gamma_zero_point));
  TENON_ASSIGN(const ValueId beta, Dequantized(rewriter, in.beta, in.beta_scale,
                                               &in.beta_zero_point));
  return ValueIds{
      rewriter.Emit(LayerNormalizationOp{.epsilon = node.op.epsilon},
                    {sum, gamma, beta}),
      MaskIndex(rewriter, in.input_ids, in.mask)};
}

}  // namespace tenon::ops

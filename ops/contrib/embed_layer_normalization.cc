#include "ops/contrib/embed_layer_normalization_op.h"
#include "ops/core/expected_shape.h"
#include "ops/math/add_op.h"
#include "ops/math/sub_op.h"
#include "ops/norm/layer_normalization_op.h"
#include "ops/reduce/reduce_sum_op.h"
#include "ops/shape/shape_op.h"
#include "ops/tensor/gather_op.h"
#include "ops/tensor/range_op.h"

namespace tenon::ops {

namespace {

ValueId Positions(Rewriter& rewriter, ValueId ids) {
  const ValueId length = rewriter.Emit(
      GatherOp{}, {rewriter.Emit(ShapeOp{}, {ids}),
                   rewriter.Constant(Tensor::Scalar<int64_t>(1))});
  return rewriter.Emit(RangeOp{},
                       {rewriter.Constant(Tensor::Scalar<int64_t>(0)), length,
                        rewriter.Constant(Tensor::Scalar<int64_t>(1))});
}

}  // namespace

Status InferEmbedLayerNormalization(
    const Infer<EmbedLayerNormalizationOp>& node) {
  const auto& in = node.in;
  if ((in.segment_ids == nullptr) != (in.segment_embedding == nullptr))
    return Invalid("segment_ids and segment_embedding must be given together");
  const Dims& ids = in.input_ids.dims();
  TENON_TRY(ExpectShape("segment_ids", in.segment_ids, ids));
  TENON_TRY(ExpectShape("mask", in.mask, ids));
  node.out.output.shape = {ids[0], ids[1], in.word_embedding.dims()[1]};
  if (Fact* index = node.out.mask_index) index->shape = Dims{ids[0]};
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
  const ValueId mask =
      in.mask != nullptr ? *in.mask
                         : rewriter.Emit(SubOp{}, {in.input_ids, in.input_ids});
  return ValueIds{
      rewriter.Emit(LayerNormalizationOp{.epsilon = node.op.epsilon},
                    {sum, in.gamma, in.beta}),
      rewriter.Emit(ReduceSumOp{.keepdims = false},
                    {mask, rewriter.Integers({1})}),
      sum};
}

}  // namespace tenon::ops

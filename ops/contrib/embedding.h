// What EmbedLayerNormalization and its quantised form share.

#ifndef TENON_OPS_CONTRIB_EMBEDDING_H_
#define TENON_OPS_CONTRIB_EMBEDDING_H_

#include <cstdint>

#include "ops/core/definition.h"
#include "ops/core/expected_shape.h"
#include "ops/math/sub_op.h"
#include "ops/reduce/reduce_sum_op.h"
#include "ops/shape/shape_op.h"
#include "ops/tensor/gather_op.h"
#include "ops/tensor/range_op.h"

namespace tenon::ops {

template <typename O>
Status InferEmbedding(const Infer<O>& node) {
  const auto& in = node.in;
  if ((in.segment_ids == nullptr) != (in.segment_embedding == nullptr))
    return Invalid("segment_ids and segment_embedding must be given together");
  const Dims& ids = in.input_ids.dims();
  TENON_TRY(ExpectShape("segment_ids", in.segment_ids, ids));
  TENON_TRY(ExpectShape("mask", in.mask, ids));
  node.out.output.shape = {ids[0], ids[1], in.word_embedding.dims()[1]};
  if (Fact* index = node.out.mask_index) index->shape = Dims{ids[0]};
  return Ok();
}

// 0, 1 and on, for each column of `ids`.
inline ValueId Positions(Rewriter& rewriter, ValueId ids) {
  const ValueId length = rewriter.Emit(
      GatherOp{}, {rewriter.Emit(ShapeOp{}, {ids}),
                   rewriter.Constant(Tensor::Scalar<int64_t>(1))});
  return rewriter.Emit(RangeOp{},
                       {rewriter.Constant(Tensor::Scalar<int64_t>(0)), length,
                        rewriter.Constant(Tensor::Scalar<int64_t>(1))});
}

// The tokens of each sample, or 0 without a mask.
inline ValueId MaskIndex(Rewriter& rewriter, ValueId ids, const ValueId* mask) {
  return rewriter.Emit(
      ReduceSumOp{.keepdims = false},
      {mask != nullptr ? *mask : rewriter.Emit(SubOp{}, {ids, ids}),
       rewriter.Integers({1})});
}

}  // namespace tenon::ops

#endif  // TENON_OPS_CONTRIB_EMBEDDING_H_

#include "ops/ml/array_feature_extractor_op.h"
#include "ops/shape/reshape_op.h"
#include "ops/tensor/expand_op.h"
#include "ops/tensor/gather_op.h"

namespace tenon::ops {

Status InferArrayFeatureExtractor(const Infer<ArrayFeatureExtractorOp>& node) {
  Dims shape = node.in.x.rank() == 1 ? Dims{1, 1} : node.in.x.dims();
  shape.back() = Product(node.in.y.dims());
  node.out.z.shape = shape;
  return Ok();
}

Result<ValueIds> ExpandArrayFeatureExtractor(
    const Expansion<ArrayFeatureExtractorOp>& node, Rewriter& rewriter) {
  const ValueId indices =
      rewriter.Emit(ReshapeOp{}, {node.in.y, rewriter.Integers({-1})});
  const ValueId picked =
      rewriter.Emit(GatherOp{.axis = -1}, {node.in.x, indices});
  const Fact& x = rewriter.fact(node.in.x);
  if (x.shape && x.rank() > 1) return ValueIds{picked};
  // This makes a row of a vector, and leaves any higher rank alone.
  return ValueIds{
      rewriter.Emit(ExpandOp{}, {picked, rewriter.Integers({1, 1})})};
}

}  // namespace tenon::ops

#include <optional>
#include <utility>

#include "ops/random/dropout_op.h"
#include "ops/random/training_dropout_op.h"
#include "ops/shape/identity_op.h"
#include "ops/shape/shape_op.h"
#include "ops/tensor/cast_op.h"
#include "ops/tensor/constant_of_shape_op.h"

namespace tenon::ops {
namespace {

ValueIds WithMaskLikeOutput(ValueIds results, Rewriter& rewriter) {
  if (results.size() > 1 && results[1] != kNoValue) {
    const ElementType type = rewriter.fact(results[0]).type.element;
    results[1] = rewriter.Emit(CastOp{.to = type}, {results[1]});
  }
  return results;
}

}  // namespace

Result<ValueIds> DropUnlessTest(Draft node, Rewriter& rewriter) {
  if (node.attributes.Get<int64_t>("is_test") != 0) {
    return rewriter.Finish(std::move(node));
  }
  const ValueId ratio =
      rewriter.Constant(Tensor::Scalar(node.attributes.Get<float>("ratio")));
  const ValueId training = rewriter.Constant(Tensor::Scalar(true));
  return WithMaskLikeOutput(
      rewriter.Emit(DropoutOp{}, {node.inputs[0], ratio, training},
                    node.wanted),
      rewriter);
}

Result<ValueIds> CastMaskToData(Draft node, Rewriter& rewriter) {
  return WithMaskLikeOutput(rewriter.Finish(std::move(node)), rewriter);
}

// Outside training no random node is left, which constant folding and fusions
// would stop at.
Result<ValueIds> ExpandDropout(const Expansion<DropoutOp>& node,
                               Rewriter& rewriter) {
  const ValueId* training = node.in.training_mode;
  const bool wants_mask = node.out.mask != nullptr;
  if (training != nullptr &&
      KnownIntegers(rewriter.fact(*training)) != Shape{0}) {
    return rewriter.Emit(TrainingDropoutOp{.seed = node.op.seed},
                         {node.in.data, OrNone(node.in.ratio), *training},
                         {true, wants_mask});
  }
  ValueIds results = {rewriter.Emit(IdentityOp{}, {node.in.data})};
  if (wants_mask) {
    results.push_back(
        rewriter.Emit(ConstantOfShapeOp{.value = Tensor::Scalar(true)},
                      {rewriter.Emit(ShapeOp{}, {node.in.data})}));
  }
  return results;
}

}  // namespace tenon::ops

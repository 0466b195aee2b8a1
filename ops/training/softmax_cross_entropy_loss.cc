#include "ops/math/log_softmax_op.h"
#include "ops/training/loss_shape.h"
#include "ops/training/negative_log_likelihood_loss_op.h"
#include "ops/training/softmax_cross_entropy_loss_op.h"

namespace tenon::ops {

Status InferSoftmaxCrossEntropyLoss(
    const Infer<SoftmaxCrossEntropyLossOp>& node) {
  using Reduction = SoftmaxCrossEntropyLossOp::Reduction;
  TENON_ASSIGN(
      node.out.output.shape,
      LossShape(node.in.scores.dims(), node.in.labels.dims(), node.in.weights,
                node.op.reduction != Reduction::kNone));
  if (node.out.log_prob != nullptr) {
    node.out.log_prob->shape = node.in.scores.shape;
  }
  return Ok();
}

Result<ValueIds> ExpandSoftmaxCrossEntropyLoss(
    const Expansion<SoftmaxCrossEntropyLossOp>& node, Rewriter& rewriter) {
  const ValueId log_probabilities =
      rewriter.Emit(LogSoftmaxOp{.axis = 1}, {node.in.scores});
  // The two operators have the same attributes.
  const Op likelihood(NegativeLogLikelihoodLossOp::kDef,
                      Op(node.op).attributes());
  const ValueId loss = rewriter.Emit(
      likelihood, {log_probabilities, node.in.labels, OrNone(node.in.weights)});
  return ValueIds{loss, log_probabilities};
}

}  // namespace tenon::ops

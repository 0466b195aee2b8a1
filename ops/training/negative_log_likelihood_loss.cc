#include "ops/training/loss_shape.h"
#include "ops/training/negative_log_likelihood_loss_op.h"

namespace tenon::ops {

Status InferNegativeLogLikelihoodLoss(
    const Infer<NegativeLogLikelihoodLossOp>& node) {
  using Reduction = NegativeLogLikelihoodLossOp::Reduction;
  TENON_ASSIGN(
      node.out.loss.shape,
      LossShape(node.in.input.dims(), node.in.target.dims(), node.in.weight,
                node.op.reduction != Reduction::kNone));
  return Ok();
}

}  // namespace tenon::ops

#include <span>

#include "ops/training/momentum_op.h"
#include "ops/training/optimizer.h"
#include "ops/training/term.h"

namespace tenon::ops {

Status InferMomentum(const Infer<MomentumOp>& node) {
  return InferOptimizer(node, /*kinds_of_state=*/1);
}

Result<ValueIds> ExpandMomentum(const Expansion<MomentumOp>& node,
                                Rewriter& rewriter) {
  const MomentumOp& op = node.op;
  const Term rate = Term::Scalar(rewriter, node.in.r);
  const Term steps = Term::Scalar(rewriter, node.in.t);
  const Term beta = IfPositive(steps, steps.Number(op.beta), steps.Number(1));
  const auto update = [&](Term& x, Term gradient, std::span<Term> states) {
    Term& momentum = states[0];
    momentum = op.alpha * momentum + beta.Like(gradient) * gradient;
    const Term direction = op.mode == MomentumOp::Mode::kNesterov
                               ? gradient + op.alpha * momentum
                               : momentum;
    x = x - rate.Like(x) * direction;
  };
  return UpdateEach(node.in.inputs, /*kinds_of_state=*/1, op.norm_coefficient,
                    rewriter, update);
}

}  // namespace tenon::ops

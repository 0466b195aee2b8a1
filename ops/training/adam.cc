#include <span>

#include "ops/training/adam_op.h"
#include "ops/training/optimizer.h"
#include "ops/training/term.h"

namespace tenon::ops {

Status InferAdam(const Infer<AdamOp>& node) {
  return InferOptimizer(node, /*kinds_of_state=*/2);
}

Result<ValueIds> ExpandAdam(const Expansion<AdamOp>& node, Rewriter& rewriter) {
  const AdamOp& op = node.op;
  const Term steps = Term::Scalar(rewriter, node.in.t);
  // Undoes the pull of both averages towards the zeros that they started from.
  const Term correction =
      Sqrt(1 - Pow(op.beta, steps)) / (1 - Pow(op.alpha, steps));
  const Term rate = Term::Scalar(rewriter, node.in.r) *
                    IfPositive(steps, correction, steps.Number(1));
  const auto update = [&](Term& x, Term gradient, std::span<Term> states) {
    Term& mean = states[0];
    Term& mean_square = states[1];
    mean = op.alpha * mean + (1.0 - op.alpha) * gradient;
    mean_square = op.beta * mean_square + (1.0 - op.beta) * gradient * gradient;
    x = x - rate.Like(x) * mean / (Sqrt(mean_square) + op.epsilon);
    x = (1.0 - op.norm_coefficient_post) * x;
  };
  return UpdateEach(node.in.inputs, /*kinds_of_state=*/2, op.norm_coefficient,
                    rewriter, update);
}

}  // namespace tenon::ops

#include <span>

#include "ops/training/adagrad_op.h"
#include "ops/training/optimizer.h"
#include "ops/training/term.h"

namespace tenon::ops {

Status InferAdagrad(const Infer<AdagradOp>& node) {
  return InferOptimizer(node, /*kinds_of_state=*/1);
}

Result<ValueIds> ExpandAdagrad(const Expansion<AdagradOp>& node,
                               Rewriter& rewriter) {
  const AdagradOp& op = node.op;
  const Term steps = Term::Scalar(rewriter, node.in.t);
  const Term rate =
      Term::Scalar(rewriter, node.in.r) / (op.decay_factor * steps + 1);
  const auto update = [&](Term& x, Term gradient, std::span<Term> states) {
    Term& squares = states[0];
    squares = squares + gradient * gradient;
    x = x - rate.Like(x) * gradient / (Sqrt(squares) + op.epsilon);
  };
  return UpdateEach(node.in.inputs, /*kinds_of_state=*/1, op.norm_coefficient,
                    rewriter, update);
}

}  // namespace tenon::ops

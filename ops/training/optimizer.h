// What the optimisers share: the layout of their operands.
//
// After the rate and the step count come n tensors, their n gradients, and n
// tensors of each kind of state. The outputs are in the same order, without the
// gradients. Each has the type of the input that it replaces.

#ifndef TENON_OPS_TRAINING_OPTIMIZER_H_
#define TENON_OPS_TRAINING_OPTIMIZER_H_

#include <cstddef>
#include <span>

#include "ops/core/operands.h"
#include "ops/core/rewriter.h"
#include "ops/training/term.h"
#include "runtime/base/function_ref.h"
#include "runtime/base/status.h"
#include "runtime/relation.h"

namespace tenon::ops {

Status InferOptimizer(const Inference& node, size_t kinds_of_state);

// Replaces the tensor and its states with their new values. The gradient
// already includes the regularisation.
using Update =
    FunctionRef<void(Term& tensor, Term gradient, std::span<Term> states)>;

// Applies `update` to each tensor, and returns the node's outputs.
ValueIds UpdateEach(Variadic<const ValueId, const ValueId> inputs,
                    size_t kinds_of_state, double norm_coefficient,
                    Rewriter& rewriter, Update update);

}  // namespace tenon::ops

#endif  // TENON_OPS_TRAINING_OPTIMIZER_H_

// A Linear with constant weights, or a pointwise convolution seen as one, to be
// edited and emitted anew.

#ifndef TENON_FRONTEND_PASSES_DENSE_LAYER_H_
#define TENON_FRONTEND_PASSES_DENSE_LAYER_H_

#include <array>
#include <cstdint>
#include <optional>

#include "frontend/ir/graph.h"
#include "frontend/ir/target.h"
#include "ops/core/rewriter.h"
#include "ops/fused/linear_branch.h"
#include "ops/fused/linear_op.h"

namespace tenon::passes {

struct DenseLayer {
  // Nothing if the node is neither, or already has several branches or a gate.
  static std::optional<DenseLayer> Of(const ir::Node& node,
                                      const Rewriter& rewriter);
  // The same, but it may have a gate.
  static std::optional<DenseLayer> PerhapsGated(const ir::Node& node,
                                                const Rewriter& rewriter);

  bool is_activated() const {
    return op.activation != ops::ActivationAttributes();
  }
  bool has_plain_input() const {
    return in.x_scale == kNoValue && in.x_more.empty();
  }

  // Whether the two read the same input alike, and have operands of the same
  // types, so that they can be branches of one node.
  bool CanJoin(const DenseLayer& other, const Rewriter& rewriter) const;

  // Makes `other`, which has one branch, the next branch of this one.
  void Join(const DenseLayer& other);

  // Whether the target's kernel takes this form. Only the CPU's takes all.
  bool Suits(const ir::Target& target, const Rewriter& rewriter) const;

  // Makes matrices of a pointwise convolution's weights, as Emit does.
  void FlattenWeights(Rewriter& rewriter);

  // An output for each branch, or one if it is gated.
  ValueIds Emit(Rewriter& rewriter) const;

  ops::LinearOp op;
  InputIds<ops::LinearOp> in;
};

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_DENSE_LAYER_H_

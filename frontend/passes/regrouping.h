// What a Reshape does to the axes: both shapes are cut into one list of
// factors, which each groups in its own way. From [n,256,6400] to
// [8*n,32,80,80] they are n, 8, 32, 80 and 80.
//
// An *order* lists the axes of a tensor as they would lie in memory, from the
// outermost. Channel-last is [0,2,3,1].

#ifndef TENON_FRONTEND_PASSES_REGROUPING_H_
#define TENON_FRONTEND_PASSES_REGROUPING_H_

#include <cstddef>
#include <optional>

#include "frontend/passes/pass.h"

namespace tenon::passes {

class Regrouping {
 public:
  // Nothing if the shapes are not known to have such factors, as [6,4] and
  // [4,6] have none.
  static std::optional<Regrouping> Of(const ir::Graph& graph,
                                      const ir::Node& view);

  // Whether only the run's check of a Reshape's target proves them. That target
  // has `allowzero`, so its elements mean the same in any order.
  bool rests_on_target() const { return rests_on_target_; }

  const Dims& factors() const { return factors_; }

  // The positions in factors(), as they lie under an order of the axes.
  Shape FactorsOfInput(const Shape& order) const;
  Shape FactorsOfOutput(const Shape& order) const;

  // The order of the output that has the same memory as the input in this
  // order, and the reverse. Nothing if it tears an axis apart.
  std::optional<Shape> OutputOrder(const Shape& input_order) const;
  std::optional<Shape> InputOrder(const Shape& output_order) const;

 private:
  Dims factors_;
  // The axis that each factor is part of. An extent of 1 has no factor.
  Shape input_axes_;
  Shape output_axes_;
  size_t input_rank_ = 0;
  size_t output_rank_ = 0;
  bool rests_on_target_ = false;
};

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_REGROUPING_H_

// The kernel under the channel-last convolutions of integers.

#ifndef TENON_OPS_QUANT_CPU_CONV_H_
#define TENON_OPS_QUANT_CPU_CONV_H_

#include <cstdint>

#include "ops/core/kernel.h"
#include "ops/core/window/sliding_window.h"
#include "ops/cpu/quantized/product.h"
#include "ops/quant/cpu_operands.h"

namespace tenon::ops {

class IntegerConvolution {
 public:
  struct Plan : IntegerOperands::Plan {
    cpu::IntegerConv conv;
  };

  template <typename O>
  Status Create(const Setup<O>& setup) {
    const Tensor* const w = PackableFilters(setup.in.w, setup.op.group);
    if (w == nullptr) return Ok();
    merges_groups_ = IsSymmetric(setup.in.w, Given(setup.in.w_zero_point));
    return operands_.PackConstant(setup, setup.in.w,
                                  LayoutOf(w->shape(), setup.op.group));
  }

  Plan Reshape(const QuantizedOperands& operands, const SlidingWindow& window,
               int64_t groups, const KernelCall& call) const;
  void Run(const QuantizedOperands& operands, const Plan& plan,
           const KernelCall& call) const;

 private:
  // An operand that is optional in some of the operators.
  static const Fact* Given(const Fact* operand) { return operand; }
  static const Fact* Given(const Fact& operand) { return &operand; }

  // Whether the zero points are known to lie in the middle of their type.
  static bool IsSymmetric(const Fact& w, const Fact* zero_point);

  cpu::WeightLayout LayoutOf(const Shape& w, int64_t groups) const;

  IntegerOperands operands_;
  bool merges_groups_ = false;
};

}  // namespace tenon::ops

#endif  // TENON_OPS_QUANT_CPU_CONV_H_

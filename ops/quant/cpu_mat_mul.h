// The kernel under MatMulInteger and QLinearMatMul.

#ifndef TENON_OPS_QUANT_CPU_MAT_MUL_H_
#define TENON_OPS_QUANT_CPU_MAT_MUL_H_

#include <optional>

#include "ops/core/kernel.h"
#include "ops/cpu/quantized/product.h"
#include "ops/quant/cpu_operands.h"

namespace tenon::ops {

class IntegerMatMul {
 public:
  struct Plan : IntegerOperands::Plan {
    cpu::IntegerProduct product;
  };

  Status Create(const KernelSetup& setup, const Fact& right) {
    const std::optional<Tensor>& b = right.constant;
    if (!b || b->rank() == 0 || b->size() == 0) return Ok();
    return operands_.PackConstant(setup, right, LayoutOf(b->shape()));
  }

  Plan Reshape(const QuantizedOperands& operands, const KernelCall& call) const;
  void Run(const QuantizedOperands& operands, const Plan& plan,
           const KernelCall& call) const;

 private:
  static cpu::WeightLayout LayoutOf(const Shape& b);

  IntegerOperands operands_;
};

}  // namespace tenon::ops

#endif  // TENON_OPS_QUANT_CPU_MAT_MUL_H_

#include "ops/quant/cpu_mat_mul.h"

namespace tenon::ops {

cpu::WeightLayout IntegerMatMul::LayoutOf(const Shape& b) {
  if (b.size() == 1) return cpu::WeightLayout::OfMatrices(1, b[0], 1);
  const auto [matrices, depth, columns] = SplitAt(b, b.size() - 2);
  return cpu::WeightLayout::OfMatrices(matrices, depth, columns);
}

IntegerMatMul::Plan IntegerMatMul::Reshape(const QuantizedOperands& operands,
                                           const KernelCall& call) const {
  const MatrixStacks stacks(operands.left.values.shape(),
                            operands.right.values.shape());
  // With one matrix on the right, the stack on the left is one tall matrix.
  cpu::IntegerProduct product = {Product(stacks.Rows()), LayoutOf(stacks.b)};
  if (product.b_layout.matrices > 1) {
    const size_t batch_axes = stacks.a.size() - 2;
    product.rows = stacks.a[batch_axes];
    product.a_batch = Shape(stacks.a.slice(0, batch_axes));
    product.b_batch = Shape(stacks.b.slice(0, batch_axes));
  }
  return {operands_.MakePlan(operands, stacks.Rows(), stacks.Columns(),
                             product.b_layout,
                             product.ScratchBytes(call.pool.threads())),
          product};
}

void IntegerMatMul::Run(const QuantizedOperands& operands, const Plan& plan,
                        const KernelCall& call) const {
  auto [a, zero_points, b, output] = operands_.Prepare(operands, plan, call);
  output.stride = plan.layout.columns;
  output.rows_share_scale =
      operands.left.scale != nullptr && operands.left.scale->size() == 1;
  plan.product.Run(a, zero_points, b, output, call.scratch, call.pool);
}

}  // namespace tenon::ops

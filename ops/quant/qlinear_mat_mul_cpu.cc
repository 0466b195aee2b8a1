#include <algorithm>
#include <cstddef>
#include <optional>

#include "ops/core/kernel.h"
#include "ops/cpu/convert/number_in.h"
#include "ops/cpu/gemm/gemm.h"
#include "ops/cpu/quantized/quantize.h"
#include "ops/quant/cpu_mat_mul.h"
#include "ops/quant/qlinear_mat_mul_op.h"
#include "ops/shared/gemm_shape.h"
#include "ops/shared/scratch.h"

namespace tenon::ops {
namespace {

// With an 8-bit float among the types, the product is one of float32 copies.
class DequantizedMatMul {
 public:
  DequantizedMatMul(const QuantizedOperands& operands,
                    const MatrixStacks& stacks, int threads)
      : gemm_(GemmShapeOf(stacks), threads),
        gemm_scratch_(scratch_.AddBytes(gemm_.scratch_bytes())),
        a_(operands.left, stacks.a, stacks.Rows(), stacks.a.size() - 1,
           scratch_),
        b_(operands.right, stacks.b, stacks.Columns(), stacks.b.size() - 2,
           scratch_),
        y_{scratch_.AddBytes(operands.y.size() * sizeof(float)).offset} {}

  uint64_t scratch_bytes() const { return scratch_.bytes(); }

  void Run(const QuantizedOperands& operands, const KernelCall& call) const {
    float* const y = y_.In(call.scratch);
    gemm_.Run({.a = a_.Dequantize(operands.left, call),
               .b = b_.Dequantize(operands.right, call),
               .c = y},
              gemm_scratch_.In(call.scratch), call.pool);
    const float scale = cpu::NumberIn<float>(*operands.y_scale);
    const float zero_point = cpu::NumberIn<float>(*operands.y_zero_point);
    cpu::Quantize<float>(
        {cpu::Granularity::PerTensor(operands.y.size()), &scale, &zero_point},
        ElementType::kFloat32, y, operands.y.type(), operands.y.mutable_raw(),
        {}, call.pool);
  }

 private:
  // A row or a column is one block along the axis that is summed.
  struct Factor {
    Factor(const QuantizedTensor& operand, const Shape& shape,
           const Shape& lines, size_t summed_axis, ScratchLayout& scratch)
        : parameters(operand, lines, scratch),
          granularity{SplitAt(shape, summed_axis), shape[summed_axis]},
          dequantized{scratch.AddBytes(Product(shape) * sizeof(float)).offset} {
    }

    const float* Dequantize(const QuantizedTensor& operand,
                            const KernelCall& call) const {
      float* const values = dequantized.In(call.scratch);
      cpu::Dequantize({granularity, parameters.Scales(operand, call),
                       parameters.ZeroPoints(operand, call)},
                      operand.values.type(), operand.values.raw(),
                      ElementType::kFloat32, values, call.pool);
      return values;
    }

    LineParameters parameters;
    cpu::Granularity granularity;
    ScratchArray<float> dequantized;
  };

  static GemmShape GemmShapeOf(const MatrixStacks& stacks) {
    Shape y = stacks.Rows();
    const Shape columns = stacks.Columns();
    for (size_t axis = 0; axis < y.size(); ++axis)
      y[axis] = std::max(y[axis], columns[axis]);
    return BatchedProduct(StridedShape(stacks.a), StridedShape(stacks.b),
                          StridedShape(y));
  }

  cpu::GemmPlan<float> gemm_;
  ScratchLayout scratch_;
  ScratchArray<std::byte> gemm_scratch_;
  Factor a_;
  Factor b_;
  ScratchArray<float> y_;
};

}  // namespace

class QLinearMatMulCpu {
 public:
  // It holds one of the two.
  struct Plan {
    uint64_t scratch_bytes;
    std::optional<IntegerMatMul::Plan> integers;
    std::optional<DequantizedMatMul> floats;
  };

  Status Create(const Setup<QLinearMatMulOp>& setup) {
    has_floats_ = IsFloat(setup.in.a.type.element) ||
                  IsFloat(setup.in.b.type.element) ||
                  IsFloat(setup.in.y_zero_point.type.element);
    return has_floats_ ? Ok() : product_.Create(setup, setup.in.b);
  }

  Result<Plan> Reshape(const Call<QLinearMatMulOp>& call) const {
    if (has_floats_) {
      const DequantizedMatMul plan(QLinearMatMulOperands(call),
                                   {call.in.a.shape(), call.in.b.shape()},
                                   call.pool.threads());
      return Plan{.scratch_bytes = plan.scratch_bytes(), .floats = plan};
    }
    const IntegerMatMul::Plan plan =
        product_.Reshape(QLinearMatMulOperands(call), call);
    return Plan{.scratch_bytes = plan.scratch_bytes, .integers = plan};
  }

  Status Run(const Call<QLinearMatMulOp>& call, const Plan& plan) const {
    has_floats_
        ? plan.floats->Run(QLinearMatMulOperands(call), call)
        : product_.Run(QLinearMatMulOperands(call), *plan.integers, call);
    return Ok();
  }

 private:
  bool has_floats_ = false;
  IntegerMatMul product_;
};

}  // namespace tenon::ops

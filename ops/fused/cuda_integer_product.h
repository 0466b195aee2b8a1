// The CUDA kernel of the quantised products and convolutions. The right operand
// is packed once if it is constant, and otherwise into scratch space in each
// run.

#ifndef TENON_OPS_FUSED_CUDA_INTEGER_PRODUCT_H_
#define TENON_OPS_FUSED_CUDA_INTEGER_PRODUCT_H_

#include <cstddef>
#include <optional>

#include "ops/core/kernel.h"
#include "ops/core/window/sliding_window.h"
#include "ops/core/window/window_of.h"
#include "ops/cuda/copies.h"
#include "ops/cuda/integer_product.h"
#include "ops/fused/quantized_operands.h"
#include "ops/shared/scratch.h"

namespace tenon::ops {

class CudaIntegerProduct {
 public:
  // A scale or a zero point. One that broadcasts along some axes only is spread
  // out in scratch space.
  class Parameter {
   public:
    Parameter(const Tensor* tensor, const Shape& lines, ScratchLayout& scratch);
    Result<cuda::LineValues> Read(const Tensor* tensor,
                                  const KernelCall& call) const;

   private:
    std::optional<cuda::StridedCopy> spread_;
    ScratchArray<std::byte> dense_;
  };

  struct Plan {
    cuda::IntegerProduct product;
    ScratchArray<std::byte> product_scratch;
    ScratchArray<std::byte> packed;
    Parameter left_scales;
    Parameter left_zero_points;
    Parameter right_scales;
    Parameter right_zero_points;
    size_t scratch_bytes;
  };

 protected:
  Status PackConstant(const KernelSetup& setup, const Fact& right,
                      const cuda::IntegerWeights& layout);

  Plan MakePlan(const cuda::IntegerProduct& product,
                const QuantizedOperands& operands, const Shape& left_lines,
                const Shape& right_lines) const;

  Status Multiply(const QuantizedOperands& operands, const Plan& plan,
                  const KernelCall& call) const;

  // Whether an operand or the output is an 8-bit float.
  bool has_floats_ = false;

 private:
  Buffer packed_;
};

template <typename O, QuantizedOperands (*kOperands)(const Call<O>&)>
struct CudaIntegerMatMul : CudaIntegerProduct {
  Status Create(const Setup<O>& setup) {
    if constexpr (requires { setup.in.w; }) {
      return PackIfConstant(setup, setup.in.w);
    } else {
      if constexpr (requires { setup.in.y_zero_point; })
        has_floats_ = IsFloat(setup.in.a.type.element) ||
                      IsFloat(setup.in.b.type.element) ||
                      IsFloat(setup.in.y_zero_point.type.element);
      return has_floats_ ? Ok() : PackIfConstant(setup, setup.in.b);
    }
  }

  Result<Plan> Reshape(const Call<O>& call) const {
    const QuantizedOperands operands = kOperands(call);
    const MatrixStacks stacks(operands.left.values.shape(),
                              operands.right.values.shape());
    TENON_ASSIGN(const auto product,
                 cuda::IntegerProduct::OfMatrices(stacks.a, stacks.b));
    return MakePlan(product, operands, stacks.Rows(), stacks.Columns());
  }

  Status Run(const Call<O>& call, const Plan& plan) const {
    return Multiply(kOperands(call), plan, call);
  }

 private:
  Status PackIfConstant(const Setup<O>& setup, const Fact& right) {
    const std::optional<Tensor>& b = right.constant;
    if (!b || b->rank() == 0 || b->size() == 0) return Ok();
    return PackConstant(setup, right,
                        cuda::IntegerWeights::OfMatrices(b->shape()));
  }
};

template <typename O, QuantizedOperands (*kOperands)(const Call<O>&)>
struct CudaIntegerConvolution : CudaIntegerProduct {
  Status Create(const Setup<O>& setup) {
    const Tensor* const w = PackableFilters(setup.in.w, setup.op.group);
    if (w == nullptr) return Ok();
    return PackConstant(
        setup, setup.in.w,
        cuda::IntegerWeights::OfFilters(w->shape(), setup.op.group));
  }

  Result<Plan> Reshape(const Call<O>& call) const {
    const Shape& w = call.in.w.shape();
    TENON_ASSIGN(const auto product,
                 cuda::IntegerProduct::OfImages(
                     WindowOf(SlidingWindow::Of(call.op), w.slice(2),
                              call.in.x.shape(), call.out.y.shape()),
                     cuda::IntegerWeights::OfFilters(w, call.op.group)));
    return MakePlan(product, kOperands(call), {1}, {w[0]});
  }

  Status Run(const Call<O>& call, const Plan& plan) const {
    return Multiply(kOperands(call), plan, call);
  }
};

}  // namespace tenon::ops

#endif  // TENON_OPS_FUSED_CUDA_INTEGER_PRODUCT_H_

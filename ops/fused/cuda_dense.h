// What the CUDA kernels of the variants of Linear share.

#ifndef TENON_OPS_FUSED_CUDA_DENSE_H_
#define TENON_OPS_FUSED_CUDA_DENSE_H_

#include <initializer_list>
#include <optional>
#include <utility>

#include "ops/core/kernel.h"
#include "ops/cpu/copy/transpose.h"
#include "ops/cuda/finish.h"
#include "ops/cuda/open_gpu.h"
#include "ops/cuda/product.h"
#include "ops/fused/epilogue_of.h"

namespace tenon::ops {

// The weights of several layers of one input, as one matrix [outputs, inputs].
template <typename T>
class StackedWeights {
 public:
  // One product for all the layers, into the start of the scratch space.
  struct Plan {
    cuda::MatrixProducts<T> product;
    size_t sums_bytes;
    size_t scratch_bytes;
  };

  // Those that are null are left out.
  template <typename O>
  Status Pack(const Setup<O>& setup, std::initializer_list<const Fact*> all) {
    const size_t outputs = setup.op.transposed ? 0 : 1;
    for (const Fact* w : all) {
      if (w == nullptr) continue;
      if (!w->constant || w->rank() != 2 || w->constant->size() == 0)
        return Unsupported("weights must be a constant matrix, and not empty");
      const int64_t depth = w->constant->shape()[1 - outputs];
      if (columns_ > 0 && depth != depth_)
        return Invalid("the weights take ", depth_, " and ", depth, " inputs");
      depth_ = depth;
      columns_ += w->constant->shape()[outputs];
    }
    TENON_ASSIGN(Tensor stacked,
                 Tensor::Allocate(kElementTypeOf<T>, {columns_, depth_}));
    std::byte* next = stacked.mutable_raw();
    for (const Fact* w : all) {
      if (w == nullptr) continue;
      cpu::Transposition(w->constant->shape(),
                         setup.op.transposed ? Shape{0, 1} : Shape{1, 0},
                         sizeof(T))
          .Run(w->constant->raw(), next, setup.pool);
      next += w->constant->bytes();
      setup.MarkPacked(*w);
    }
    TENON_ASSIGN(stacked_, cuda::Upload(stacked, setup.device));
    return Ok();
  }

  int64_t columns() const { return columns_; }
  const T* From(int64_t column) const {
    return stacked_->data<T>() + column * depth_;
  }

  // Of `x` and so many of the columns.
  GemmShape ProductOf(const Tensor& x, int64_t columns) const {
    return MatrixProduct(AsRows(x.shape()), false, {columns, depth_}, true);
  }

  Result<Plan> PlanAll(const Tensor& x, Stream& stream) const {
    const GemmShape shape = ProductOf(x, columns_);
    TENON_ASSIGN(const size_t bytes,
                 CheckedBytes(kElementTypeOf<T>, Shape{shape.rows, columns_}));
    TENON_ASSIGN(auto product, cuda::MatrixProducts<T>::Create(shape, stream));
    const size_t sums_bytes = RoundUp(bytes, kAlignment),
                 scratch_bytes = sums_bytes + product.scratch_bytes;
    return Plan{std::move(product), sums_bytes, scratch_bytes};
  }

  // Returns the sums, of shape [rows, columns()].
  Result<const T*> MultiplyAll(const Tensor& x, const Plan& plan,
                               const KernelCall& call) const {
    T* const sums = reinterpret_cast<T*>(call.scratch);
    TENON_TRY(plan.product.Run(x.data<T>(), From(0), sums, /*alpha=*/1, {},
                               call.scratch + plan.sums_bytes, call.stream));
    return sums;
  }

 private:
  int64_t depth_ = 0;
  int64_t columns_ = 0;
  std::optional<Tensor> stacked_;
};

}  // namespace tenon::ops

#endif  // TENON_OPS_FUSED_CUDA_DENSE_H_

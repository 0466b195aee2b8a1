// The weights of a Linear's branches on the GPU, as one matrix [outputs,
// inputs], so that one GEMM serves them all.

#ifndef TENON_OPS_FUSED_CUDA_STACKED_WEIGHTS_H_
#define TENON_OPS_FUSED_CUDA_STACKED_WEIGHTS_H_

#include <cstdint>

#include "ops/core/kernel.h"
#include "ops/cpu/copy/transpose.h"
#include "ops/cuda/open_gpu.h"
#include "ops/fused/linear_branch.h"
#include "ops/fused/linear_op.h"

namespace tenon::ops {

template <typename T>
class StackedWeights {
 public:
  // It stays empty unless there are several, all constant and of one depth.
  Status Pack(const Setup<LinearOp>& setup) {
    const LinearOp& op = setup.op;
    SmallVector<const Fact*> sources;
    for (const auto& branch : BranchesOf(setup.in)) {
      if (branch.w == nullptr) break;
      const std::optional<Tensor>& w = branch.w->constant;
      if (!w || w->size() == 0 ||
          (depth_ > 0 && DepthOf(op, w->shape()) != depth_))
        return Ok();
      depth_ = DepthOf(op, w->shape());
      columns_ += ColumnsOf(op, w->shape());
      sources.push_back(branch.w);
    }
    if (sources.size() == 1) return Ok();
    const auto pack = [&]() -> Result<Buffer> {
      TENON_ASSIGN(Tensor stacked,
                   Tensor::Allocate(kElementTypeOf<T>, {columns_, depth_}));
      std::byte* next = stacked.mutable_raw();
      for (const Fact* w : sources) {
        cpu::Transposition(w->constant->shape(),
                           op.transposed ? Shape{0, 1} : Shape{1, 0}, sizeof(T))
            .Run(w->constant->raw(), next, setup.pool);
        next += w->constant->bytes();
      }
      TENON_ASSIGN(stacked, cuda::Upload(stacked, setup.device));
      return stacked.owner();
    };
    TENON_ASSIGN(
        stacked_,
        setup.Pack(sources, {"stacked on the GPU", {op.transposed}}, pack));
    return Ok();
  }

  bool empty() const { return stacked_ == nullptr; }
  int64_t columns() const { return columns_; }

  const T* From(int64_t column) const {
    return reinterpret_cast<const T*>(stacked_.get()) + column * depth_;
  }

 private:
  int64_t depth_ = 0;
  int64_t columns_ = 0;
  Buffer stacked_;
};

}  // namespace tenon::ops

#endif  // TENON_OPS_FUSED_CUDA_STACKED_WEIGHTS_H_

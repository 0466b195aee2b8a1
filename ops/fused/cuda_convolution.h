// The CUDA kernel that a convolution and its transpose share. Weights are
// packed once if they are constant, and otherwise into scratch space on every
// run.

#ifndef TENON_OPS_FUSED_CUDA_CONVOLUTION_H_
#define TENON_OPS_FUSED_CUDA_CONVOLUTION_H_

#include <utility>

#include "ops/core/kernel.h"
#include "ops/core/window/sliding_window.h"
#include "ops/cpu/copy/transpose.h"
#include "ops/cuda/convolution.h"
#include "ops/cuda/copies.h"
#include "ops/cuda/open_gpu.h"

namespace tenon::ops {

template <typename O, typename T, bool kTransposed>
class CudaConvolution {
 public:
  struct Plan {
    cuda::Convolution<T> convolution;
    size_t packed_bytes;  // At the start of the scratch space.
    size_t scratch_bytes;
  };

  Status Create(const Setup<O>& setup) {
    const Tensor* const w = PackableFilters(setup.in.w, setup.op.group);
    if (w == nullptr) return Ok();
    const auto pack = [&]() -> Result<Buffer> {
      TENON_ASSIGN(Tensor packed, Tensor::Allocate(w->type(), {w->size()}));
      Packing<cpu::Transposition>(w->shape())
          .Run(w->raw(), packed.mutable_raw(), setup.pool);
      TENON_ASSIGN(packed, cuda::Upload(packed, setup.device));
      return packed.owner();
    };
    TENON_ASSIGN(packed_,
                 setup.Pack({&setup.in.w}, {"NHWC filters on the GPU"}, pack));
    return Ok();
  }

 protected:
  Result<Plan> MakePlan(const Call<O>& call, const Window& window,
                        cuda::Fusion fusion) const {
    const int64_t groups = call.op.group;
    const cuda::FilterCounts counts = {
        groups, call.out.y.shape().back() / groups,
        call.in.x.shape().back() / groups, kTransposed};
    TENON_ASSIGN(auto convolution, cuda::Convolution<T>::Create(
                                       window, counts, fusion, call.stream));
    const size_t packed_bytes =
        packed_ ? 0 : RoundUp(call.in.w.bytes(), kAlignment);
    const size_t scratch_bytes = packed_bytes + convolution.scratch_bytes();
    return Plan{std::move(convolution), packed_bytes, scratch_bytes};
  }

  Status Convolve(const Call<O>& call, const Plan& plan,
                  const Epilogue<T>& epilogue) const {
    if (plan.packed_bytes > 0)
      TENON_TRY(Packing<cuda::Transposition>(call.in.w.shape())
                    .Run(call.in.w.raw(), call.scratch, call.stream));
    return plan.convolution.Run(
        call.in.x.template data<T>(),
        reinterpret_cast<const T*>(packed_ ? packed_.get() : call.scratch),
        call.out.y.template mutable_data<T>(), epilogue,
        call.scratch + plan.packed_bytes, call.stream);
  }

 private:
  // The second axis goes last.
  template <typename Transposition>
  static Transposition Packing(const Shape& w) {
    return {Shape{w[0], w[1], Product(w.slice(2))}, Shape{0, 2, 1}, sizeof(T)};
  }

  Buffer packed_;
};

}  // namespace tenon::ops

#endif  // TENON_OPS_FUSED_CUDA_CONVOLUTION_H_

// Offers a product or a convolution to a library, and does what that leaves of
// its epilogue.

#ifndef TENON_OPS_CUDA_LIBRARY_CALL_H_
#define TENON_OPS_CUDA_LIBRARY_CALL_H_

#include <cstddef>
#include <memory>

#include "ops/cuda/libraries.h"
#include "ops/shared/epilogue.h"

namespace tenon::cuda {

// With fewer multiplications, starting the kernel is most of the cost.
inline constexpr double kFewestProductsForLibrary = 1 << 20;

// That of a fused operator's call.
template <typename TypedCall>
Fusion FusionOf(const TypedCall& call) {
  return {call.in.b != nullptr, call.in.residual != nullptr};
}

struct LibraryCall {
  size_t scratch_bytes() const {
    return plan != nullptr ? plan->workspace_bytes() + kWorkspaceAlignment : 0;
  }

  // The output has `count` elements, in rows of the epilogue's residual_stride.
  // Returns false if all is still to do.
  template <typename T>
  Result<bool> Run(const T* first, const T* second, T* output, int64_t count,
                   double alpha, const Epilogue<T>& epilogue,
                   std::byte* scratch, Stream& stream) const;

  std::unique_ptr<LibraryPlan> plan;  // May be null.
};

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_LIBRARY_CALL_H_

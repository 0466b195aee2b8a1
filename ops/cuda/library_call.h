// Offers a product or a convolution to a library, and does what that leaves of
// its epilogue.

#ifndef TENON_OPS_CUDA_LIBRARY_CALL_H_
#define TENON_OPS_CUDA_LIBRARY_CALL_H_

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>

#include "ops/cuda/libraries.h"
#include "ops/shared/epilogue.h"
#include "runtime/device.h"

namespace tenon::cuda {

// Whether so many sums of `depth` terms are worth a library, which takes long
// to open. The tiled kernel goes through the terms of a sum one slab at a time.
inline bool IsWorthLibrary(double sums, int64_t depth) {
  const double products = sums * static_cast<double>(depth);
  return products >= (depth > 128 ? 1 << 15 : 1 << 20);
}

inline bool IsRelu(const Activation& activation) {
  return activation.kind == Activation::Kind::kClamp && activation.min == 0 &&
         activation.max == std::numeric_limits<float>::infinity();
}

// That of a fused operator's call.
template <typename TypedCall>
Fusion FusionOf(const TypedCall& call, const Activation& activation) {
  return {call.in.b != nullptr, call.in.residual != nullptr,
          IsRelu(activation)};
}

class LibraryCall {
 public:
  // A stream keeps its plans, since making one may take milliseconds.
  Status Plan(const ColumnMajorProduct& product, Stream& stream);
  Status Plan(const NhwcConvolution& convolution, Stream& stream);

  Fusion fused() const { return plan_ != nullptr ? plan_->fused : Fusion(); }

  size_t scratch_bytes() const {
    return plan_ != nullptr && plan_->workspace_bytes > 0
               ? plan_->workspace_bytes + kWorkspaceAlignment
               : 0;
  }

  // With an epilogue, the output is a dense matrix of `rows` and `columns`.
  // Returns false if all is still to do.
  template <typename T>
  Result<bool> Run(const T* first, const T* second, T* output, int64_t rows,
                   int64_t columns, double alpha, const Epilogue<T>& epilogue,
                   std::byte* scratch, Stream& stream) const;

 private:
  Result<bool> Call(const LibraryOperands& operands, std::byte* scratch) const;

  std::shared_ptr<const LibraryPlan> plan_;
  bool is_refused_ = false;
};

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_LIBRARY_CALL_H_

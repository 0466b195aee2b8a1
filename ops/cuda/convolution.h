// Convolutions of channel-last images of floats, and their transposes.

#ifndef TENON_OPS_CUDA_CONVOLUTION_H_
#define TENON_OPS_CUDA_CONVOLUTION_H_

#include <cstddef>
#include <cstdint>
#include <optional>

#include "ops/cuda/product.h"
#include "ops/cuda/volume.h"

namespace tenon::cuda {

// Packed weights are [groups, filters, taps, channels], or for a transpose
// [groups, channels, taps, filters].
struct FilterCounts {
  int64_t groups;
  int64_t filters;   // Of a group.
  int64_t channels;  // Of a group.
  // If so, the window slides over the output.
  bool transposed;
};

template <typename T>
class Convolution {
 public:
  static Result<Convolution> Create(const Window& window, FilterCounts counts,
                                    Fusion fusion, Stream& stream);

  Status Run(const T* x, const T* packed_weights, T* y,
             const Epilogue<T>& epilogue, std::byte* scratch,
             Stream& stream) const;

  size_t scratch_bytes() const {
    return pointwise_ ? pointwise_->scratch_bytes : library_.scratch_bytes();
  }

 private:
  Volume volume_;
  FilterCounts counts_;
  std::optional<MatrixProducts<T>> pointwise_;
  LibraryCall library_;
};

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_CONVOLUTION_H_

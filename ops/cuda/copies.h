// Strided, transposed and padded copies. Each is made and run like its namesake
// in ops/cpu/copy.

#ifndef TENON_OPS_CUDA_COPIES_H_
#define TENON_OPS_CUDA_COPIES_H_

#include <cstddef>
#include <span>

#include "ops/cuda/nest.h"
#include "ops/shared/pad_mode.h"
#include "runtime/base/shape.h"
#include "runtime/kernel.h"

namespace tenon::cuda {

class StridedCopy {
 public:
  StridedCopy(std::span<const int64_t> shape,
              std::span<const int64_t> source_strides,
              std::span<const int64_t> target_strides, size_t element_size);
  // To a dense target.
  StridedCopy(std::span<const int64_t> shape,
              std::span<const int64_t> source_strides, size_t element_size)
      : StridedCopy(shape, source_strides, Strides(shape), element_size) {}

  Status Run(const void* source, void* target, Stream& stream) const;

 private:
  Nest nest_;          // Strides are in bytes: the source's, then the target's.
  int64_t run_bytes_;  // What each of its steps copies.
};

class Transposition {
 public:
  Transposition(std::span<const int64_t> shape,
                std::span<const int64_t> permutation, size_t element_size);

  Status Run(const void* input, void* output, Stream& stream) const;

 private:
  Shape shape_;  // Of the output.
  Shape source_strides_;
  size_t element_size_;
};

class PaddedCopy {
 public:
  PaddedCopy(const Shape& input, const Shape& output, const Shape& origin,
             PadMode mode, size_t element_size)
      : input_(input),
        output_(output),
        origin_(origin),
        mode_(mode),
        element_size_(element_size) {}

  // `value` is on the GPU, or null for zeros.
  Status Run(const void* input, const void* value, void* output,
             Stream& stream) const;

 private:
  Shape input_;
  Shape output_;
  Shape origin_;
  PadMode mode_;
  size_t element_size_;
};

// `value` is one element on the host.
Status Fill(const void* value, Tensor& target, Stream& stream);

// For kernels that are written once for every backend.
struct Copies {
  using Strided = StridedCopy;
  using Transposed = Transposition;
  using Padded = PaddedCopy;

  template <typename Copy, typename... Arrays>
  static Status Run(const KernelCall& call, const Copy& copy,
                    Arrays... arrays) {
    return copy.Run(arrays..., call.stream);
  }
};

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_COPIES_H_

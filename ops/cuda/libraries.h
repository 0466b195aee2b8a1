// What Tenon asks of cuBLASLt and cuDNN. Each is opened when it is first
// planned with, which fails if it is not installed.

#ifndef TENON_OPS_CUDA_LIBRARIES_H_
#define TENON_OPS_CUDA_LIBRARIES_H_

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

#include "runtime/base/status.h"
#include "runtime/element_type.h"

namespace tenon::cuda {

// Every operand that a library is given starts on a multiple of this, and its
// workspace on a multiple of the next.
inline constexpr size_t kLibraryAlignment = 16, kWorkspaceAlignment = 256;

// The steps that follow the sums, in this order.
struct Fusion {
  auto operator<=>(const Fusion&) const = default;

  bool bias = false;
  bool residual = false;
  // Only a library that promises to keep a NaN does this one.
  bool relu = false;
};

// output = relu(alpha * first * second + bias + residual), with the steps that
// the plan has fused.
struct LibraryOperands {
  const void* first;
  const void* second;
  const void* bias;
  const void* residual;  // Laid out like the output.
  void* output;
  double alpha = 1;  // 1 for a convolution.
};

// What the libraries know of a context's stream.
struct LibraryStream {
  void* handle;  // A cudaStream_t.
  bool tf32;
  // A handle of cuDNN serves one stream at a time, so each stream keeps one.
  std::shared_ptr<void> cudnn;
};

// It belongs to one stream.
class LibraryPlan {
 public:
  virtual ~LibraryPlan() = default;

  // Returns false if the library refuses as late as this, and has done nothing.
  virtual Result<bool> Run(const LibraryOperands& operands,
                           void* workspace) const = 0;

  std::string_view library;
  Fusion fused;  // Some or all of what was asked for.
  size_t workspace_bytes = 0;
};

// A batch of products in the terms of BLAS: the first operand is m by k, the
// second k by n, and the bias has a value for each of the m rows.
struct ColumnMajorProduct {
  struct Matrix {
    auto operator<=>(const Matrix&) const = default;

    bool transposed;
    int64_t leading;  // From one stored column to the next.
    int64_t batch_stride;
  };

  auto operator<=>(const ColumnMajorProduct&) const = default;

  ElementType type;
  int64_t m;
  int64_t n;
  int64_t k;
  int64_t batch;
  Matrix first;
  Matrix second;
  Matrix output;
  Fusion fusion;
};

// A convolution of an image [images, inputs..., groups * channels] by weights
// [groups * filters, kernels..., channels] to [images, outputs..., groups *
// filters]. The first operand is that image, and the second the weights.
struct NhwcConvolution {
  static constexpr int kMaxAxes = 3;
  using Axes = std::array<int64_t, kMaxAxes>;

  auto operator<=>(const NhwcConvolution&) const = default;

  ElementType type;
  // If so, it runs backwards: the first operand has the shape of the result
  // above, and the output that of the image.
  bool transposed;
  int64_t images;
  int64_t groups;
  int64_t filters;
  int64_t channels;
  int rank;  // 2 or 3.
  Axes inputs;
  Axes outputs;
  Axes kernels;
  Axes strides;
  Axes dilations;
  Axes pads_before;
  Axes pads_after;
  Fusion fusion;
};

// These give null only if the library says that it does not support the work,
// even with nothing fused. Any other failure is an error.
Result<std::unique_ptr<LibraryPlan>> PlanWithLibrary(
    const ColumnMajorProduct& product, LibraryStream& stream);
Result<std::unique_ptr<LibraryPlan>> PlanWithLibrary(
    const NhwcConvolution& convolution, LibraryStream& stream);

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_LIBRARIES_H_

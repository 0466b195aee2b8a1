// What Tenon asks of cuBLASLt and cuDNN. Each is opened when it is first
// planned with, which fails if it is not installed.

#ifndef TENON_OPS_CUDA_LIBRARIES_H_
#define TENON_OPS_CUDA_LIBRARIES_H_

#include <cstddef>
#include <cstdint>
#include <memory>

#include "ops/shared/window.h"
#include "runtime/device.h"
#include "runtime/element_type.h"

namespace tenon::cuda {

// Every operand that a library is given starts on a multiple of this, and its
// workspace on a multiple of the next.
inline constexpr size_t kLibraryAlignment = 16, kWorkspaceAlignment = 256;

// output = alpha * first * second + bias + residual, with the steps that were
// planned.
struct LibraryOperands {
  const void* first;
  const void* second;
  const void* bias;
  const void* residual;  // Laid out like the output.
  void* output;
  double alpha = 1;
};

// A ReLU is not among them, since the libraries' may turn a NaN into 0.
struct Fusion {
  bool bias = false;
  bool residual = false;
};

// How far a library went. It may refuse as late as the call.
enum class Done : uint8_t { kNothing, kSums, kFusion };

// It belongs to one context.
class LibraryPlan {
 public:
  virtual ~LibraryPlan() = default;

  virtual size_t workspace_bytes() const = 0;
  virtual Result<Done> Run(const LibraryOperands& operands, void* workspace,
                           Stream& stream) const = 0;
};

// A batch of products in the terms of BLAS: the first operand is m by k, the
// second k by n, and the bias has a value for each of the m rows.
struct ColumnMajorProduct {
  struct Matrix {
    bool transposed;
    int64_t leading;  // From one stored column to the next.
    int64_t batch_stride;
  };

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

// The first operand is [images, height, width, groups * channels], and the
// second [groups * filters, kernel height, kernel width, channels]. Each axis
// is padded by pad_begin at both ends.
struct PlanarConvolution {
  ElementType type;
  int64_t images;
  WindowAxis height;
  WindowAxis width;
  int64_t groups;
  int64_t filters;
  int64_t channels;
  Fusion fusion;
};

// These give null if the library refuses.
Result<std::unique_ptr<LibraryPlan>> PlanWithLibrary(
    const ColumnMajorProduct& product, Stream& stream);
Result<std::unique_ptr<LibraryPlan>> PlanWithLibrary(
    const PlanarConvolution& convolution, Stream& stream);

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_LIBRARIES_H_

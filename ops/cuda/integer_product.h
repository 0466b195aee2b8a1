// Exact products of 8-bit integers less their zero points: the GEMM of stacks
// of matrices, and the implicit GEMM of channel-last images with filters. The
// results are those of ops/cpu/quantized/product.h.

#ifndef TENON_OPS_CUDA_INTEGER_PRODUCT_H_
#define TENON_OPS_CUDA_INTEGER_PRODUCT_H_

#include <cstddef>
#include <cstdint>
#include <optional>

#include "ops/cuda/integer_weights.h"
#include "ops/cuda/nest.h"
#include "ops/cuda/volume.h"
#include "ops/shared/epilogue.h"
#include "runtime/device.h"
#include "runtime/tensor.h"

namespace tenon::cuda {

// One value, or one for each row of every matrix of A, or for each column of B.
struct LineValues {
  const void* data = nullptr;  // Null for zeros.
  ElementType type = ElementType::kUndefined;
  bool varies = false;
};

struct IntegerFactor {
  const std::byte* data;
  ElementType type;
  LineValues scales;
  LineValues zero_points;
};

// The bias is added to the sums, and an int32 output takes them as they are.
// With an epilogue, a float32 output takes epilogue(sum * b's scale), and the
// others that quantised. Without one, they take
//
//   quantize(sum * (a's scale * b's scale / y_scale))
struct IntegerOperands {
  IntegerFactor a;
  IntegerFactor b;
  const int32_t* bias;  // Null, or one a column.
  Tensor& y;
  const Tensor* y_scale;
  const Tensor* y_zero_point;
  std::optional<Epilogue<float>> epilogue;
};

struct IntegerProduct {
  // The shapes have one rank, of 2 or more, and their leading axes broadcast.
  static Result<IntegerProduct> OfMatrices(const Shape& a, const Shape& b);
  // The image has one zero point, which is also the value of its padding.
  static Result<IntegerProduct> OfImages(const Window& window,
                                         const IntegerWeights& filters);

  // B is packed.
  Status Run(const IntegerOperands& operands, std::byte* scratch,
             Stream& stream) const;

  // For matrices with an 8-bit float among the types. It sums their dequantised
  // elements in float32, and B is not packed.
  Status RunOnFloats(const IntegerOperands& operands, Stream& stream) const;

  IntegerWeights weights;
  int64_t rows;  // Of each matrix.
  // For each product: its first row of A, its matrix of B, and its first
  // element of Y.
  Nest batch;
  // The groups of a convolution lie side by side in A and in Y.
  int64_t groups = 1;
  // Unless each row of Y reads the same row of A.
  std::optional<Volume> window;
  size_t scratch_bytes = 0;
};

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_INTEGER_PRODUCT_H_

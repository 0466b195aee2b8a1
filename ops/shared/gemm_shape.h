// Tensors as the operands of a batch of matrix products.

#ifndef TENON_OPS_SHARED_GEMM_SHAPE_H_
#define TENON_OPS_SHARED_GEMM_SHAPE_H_

#include <cstdint>
#include <optional>
#include <span>

#include "runtime/base/shape.h"

namespace tenon {

// Where an operand's elements lie. Strides count elements.
struct MatrixLayout {
  // From one stored row to the next.
  int64_t stride = 0;
  // Whether the stored rows are the operand's columns. C is never transposed.
  bool transposed = false;
  // One for each axis of the batch. Zero repeats a matrix.
  Shape batch_strides;
};

// A is [rows, depth], B is [depth, columns] and C is [rows, columns].
struct GemmShape {
  int64_t rows = 0;
  int64_t columns = 0;
  int64_t depth = 0;
  Shape batch;
  MatrixLayout a;
  // Absent if B is a PackedMatrix, which then serves the whole batch.
  std::optional<MatrixLayout> b;
  MatrixLayout c;
};

// A tensor seen as a matrix whose rows run along its last axis.
inline Shape AsRows(const Shape& shape) {
  return {Product(shape.slice(0, shape.size() - 1)), shape.back()};
}

// Of two dense matrices, given by the shapes in which they are stored.
GemmShape MatrixProduct(const Shape& a, bool transpose_a, const Shape& b,
                        bool transpose_b);

// A dense tensor, with its axes in any order.
struct StridedShape {
  explicit StridedShape(const Shape& shape)
      : extents(shape), strides(Strides(shape)) {}
  StridedShape(const Shape& shape, std::span<const int64_t> permutation);

  Shape extents;
  Shape strides;
};

// Of stacks of matrices that broadcast. One of the last two axes of `a` and of
// `b` is contiguous, as is the last of `c`.
GemmShape BatchedProduct(const StridedShape& a, const StridedShape& b,
                         const StridedShape& c);

// Of NumPy's matmul. With one matrix on the right, the stack on the left is one
// tall matrix, and there is no batch.
GemmShape MatMulProduct(Shape a, Shape b, Shape c);

}  // namespace tenon

#endif  // TENON_OPS_SHARED_GEMM_SHAPE_H_

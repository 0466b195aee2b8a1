// What the CPU kernels of matrix products share: tensor shapes as a GemmShape,
// and the packing of a constant right operand.

#ifndef TENON_OPS_LINALG_CPU_PRODUCT_H_
#define TENON_OPS_LINALG_CPU_PRODUCT_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "ops/core/kernel.h"
#include "ops/cpu/gemm/gemm.h"
#include "runtime/shape.h"
#include "runtime/tensor.h"
#include "runtime/thread_pool.h"

namespace tenon::ops {

// A tensor seen as a matrix whose rows run along its last axis.
inline Shape AsRows(const Shape& shape) {
  return {Product(shape.slice(0, shape.size() - 1)), shape.back()};
}

// Of two dense matrices, given by the shapes in which they are stored.
cpu::GemmShape MatrixProduct(const Shape& a, bool transpose_a, const Shape& b,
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
cpu::GemmShape BatchedProduct(const StridedShape& a, const StridedShape& b,
                              const StridedShape& c);

template <typename T>
struct ProductPlan {
  ProductPlan(const cpu::GemmShape& shape, const ThreadPool& pool)
      : gemm(shape, pool.threads()), scratch_bytes(gemm.scratch_bytes()) {}

  cpu::GemmPlan<T> gemm;
  size_t scratch_bytes;
};

template <typename T>
class RightOperand {
 public:
  // Does nothing unless `b` is a constant matrix.
  template <typename O>
  Status PackIfConstant(const Setup<O>& setup, const Fact& b, bool transposed) {
    if (!b.constant || b.constant->rank() != 2) return Ok();
    const Shape& shape = b.constant->shape();
    TENON_ASSIGN(packed_, cpu::PackedMatrix<T>::Pack(
                              b.constant->data<T>(), shape[transposed ? 1 : 0],
                              shape[transposed ? 0 : 1],
                              {.stride = shape[1], .transposed = transposed},
                              setup.pool));
    setup.MarkPacked(b);
    return Ok();
  }

  ProductPlan<T> Plan(cpu::GemmShape shape, const ThreadPool& pool) const {
    if (packed_) shape.b.reset();
    return {shape, pool};
  }

  const T* data(const Tensor& b) const {
    return packed_ ? packed_->panels() : b.data<T>();
  }

 private:
  std::optional<cpu::PackedMatrix<T>> packed_;
};

}  // namespace tenon::ops

#endif  // TENON_OPS_LINALG_CPU_PRODUCT_H_

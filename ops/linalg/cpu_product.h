// The right operand of a GEMM on the CPU, which is packed if it is constant.

#ifndef TENON_OPS_LINALG_CPU_PRODUCT_H_
#define TENON_OPS_LINALG_CPU_PRODUCT_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "ops/core/kernel.h"
#include "ops/cpu/gemm/gemm.h"
#include "ops/shared/gemm_shape.h"
#include "runtime/base/shape.h"
#include "runtime/tensor.h"
#include "runtime/thread_pool.h"

namespace tenon::ops {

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

  cpu::GemmPlan<T> Plan(GemmShape shape, const ThreadPool& pool) const {
    if (packed_) shape.b.reset();
    return {shape, pool.threads()};
  }

  const T* data(const Tensor& b) const {
    return packed_ ? packed_->panels() : b.data<T>();
  }

 private:
  std::optional<cpu::PackedMatrix<T>> packed_;
};

}  // namespace tenon::ops

#endif  // TENON_OPS_LINALG_CPU_PRODUCT_H_

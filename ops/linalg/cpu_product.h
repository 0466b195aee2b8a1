// The right operand of a GEMM on the CPU, which is packed if it is constant.

#ifndef TENON_OPS_LINALG_CPU_PRODUCT_H_
#define TENON_OPS_LINALG_CPU_PRODUCT_H_

#include <cstddef>
#include <cstdint>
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
  Status PackIfConstant(const KernelSetup& setup, const Fact& b,
                        bool transposed) {
    if (!b.constant || b.constant->rank() != 2) return Ok();
    const Shape& shape = b.constant->shape();
    const int64_t depth = shape[transposed ? 1 : 0],
                  columns = shape[transposed ? 0 : 1];
    const auto fill = [&](std::byte* panels) {
      Packed::PackInto(b.constant->data<T>(), depth, columns,
                       {.stride = shape[1], .transposed = transposed},
                       reinterpret_cast<T*>(panels), setup.pool);
    };
    TENON_ASSIGN(packed_, setup.Pack({&b}, {"panels", {transposed}},
                                     Packed::Bytes(depth, columns), fill));
    return Ok();
  }

  cpu::GemmPlan<T> Plan(GemmShape shape, const ThreadPool& pool) const {
    if (packed_) shape.b.reset();
    return {shape, pool.threads()};
  }

  const T* data(const Tensor& b) const {
    return packed_ ? reinterpret_cast<const T*>(packed_.get()) : b.data<T>();
  }

 private:
  using Packed = cpu::PackedMatrix<T>;

  Buffer packed_;
};

}  // namespace tenon::ops

#endif  // TENON_OPS_LINALG_CPU_PRODUCT_H_

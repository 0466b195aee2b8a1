// What the CPU kernels of the variants of Linear share.

#ifndef TENON_OPS_FUSED_CPU_DENSE_H_
#define TENON_OPS_FUSED_CPU_DENSE_H_

#include <optional>
#include "ops/core/kernel.h"
#include "ops/cpu/gemm/dense_layers.h"
#include "ops/cpu/gemm/gemm.h"
#include "ops/fused/epilogue_of.h"

namespace tenon::ops {

struct DensePlan {
  size_t scratch_bytes;
};

inline cpu::Rows RowsOf(const Tensor& x) {
  const Shape matrix = AsRows(x.shape());
  return {x.data<float>(), matrix[0], matrix[1]};
}

class DenseWeights {
 public:
  template <typename O>
  Status Pack(const Setup<O>& setup, const Fact& w) {
    if (!w.constant || w.rank() != 2 || w.constant->size() == 0)
      return Unsupported("weights must be a constant matrix, and not empty");
    const Shape& shape = w.constant->shape();
    const bool transposed = setup.op.transposed;
    depth_ = shape[transposed ? 1 : 0];
    TENON_ASSIGN(
        packed_,
        cpu::PackedMatrix<float>::Pack(
            w.constant->data<float>(), depth_, shape[transposed ? 0 : 1],
            {.stride = shape[1], .transposed = transposed}, setup.pool));
    setup.MarkPacked(w);
    return Ok();
  }

  DensePlan Plan(const ThreadPool& pool) const {
    return {cpu::DenseScratchBytes(depth_, pool.threads())};
  }

  cpu::DenseLayer Layer(Tensor& y, const Tensor* bias, Activation activation,
                        const Tensor* residual = nullptr) const {
    const auto data = [](const Tensor* tensor) {
      return tensor != nullptr ? tensor->data<float>() : nullptr;
    };
    const int64_t columns = y.shape().back();
    return {packed_->panels(),
            columns,
            y.mutable_data<float>(),
            {data(bias), data(residual), columns, activation}};
  }

 private:
  int64_t depth_ = 0;
  std::optional<cpu::PackedMatrix<float>> packed_;
};

}  // namespace tenon::ops

#endif  // TENON_OPS_FUSED_CPU_DENSE_H_

// Multiplies samples of any numeric type by constant weights, in float or in
// double.

#ifndef TENON_OPS_ML_LINEAR_MAP_H_
#define TENON_OPS_ML_LINEAR_MAP_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "ops/cpu/gemm/gemm.h"
#include "runtime/base/status.h"
#include "runtime/tensor.h"
#include "runtime/thread_pool.h"

namespace tenon::ops {

template <typename T>
class LinearMap {
 public:
  // `weights` has a row for each output.
  Status Pack(std::span<const float> weights, int64_t outputs);

  int64_t features() const { return features_; }
  int64_t outputs() const { return outputs_; }

  // The scratch that Samples needs for this many rows of `x`.
  uint64_t SampleBytes(const Tensor& x, int64_t rows) const;

  // Some rows of `x` as T: in place, or else converted into `scratch`.
  const T* Samples(const Tensor& x, int64_t first, int64_t rows,
                   std::byte* scratch) const;

  // `bias` is empty, or has an item for each output.
  void Apply(const T* samples, int64_t rows, std::span<const T> bias, T* y,
             ThreadPool& pool) const;

 private:
  int64_t features_ = 0;
  int64_t outputs_ = 0;
  std::optional<cpu::PackedMatrix<T>> weights_;
};

}  // namespace tenon::ops

#endif  // TENON_OPS_ML_LINEAR_MAP_H_

// Matrix products, alone or in batches:
//
//   c = activation(alpha * a * b + bias + residual)
//
// A constant B is packed once, as a PackedMatrix. Any other is packed piece by
// piece during the run. T is float, double, or a 32- or 64-bit integer, whose
// arithmetic wraps; only float is tuned.

#ifndef TENON_OPS_CPU_GEMM_GEMM_H_
#define TENON_OPS_CPU_GEMM_GEMM_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "ops/shared/epilogue.h"
#include "ops/shared/gemm_shape.h"
#include "runtime/base/shape.h"
#include "runtime/base/status.h"
#include "runtime/device.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {

struct ProductPart;

template <typename T>
class PackedMatrix {
 public:
  static Result<PackedMatrix> Pack(const T* b, int64_t depth, int64_t columns,
                                   const MatrixLayout& layout,
                                   ThreadPool& pool);

  // The same in the caller's memory, which starts on a multiple of kAlignment.
  static uint64_t Bytes(int64_t depth, int64_t columns);
  static void PackInto(const T* b, int64_t depth, int64_t columns,
                       const MatrixLayout& layout, T* panels, ThreadPool& pool);

  const T* panels() const { return reinterpret_cast<const T*>(panels_.get()); }

 private:
  explicit PackedMatrix(Buffer panels) : panels_(std::move(panels)) {}

  Buffer panels_;
};

template <typename T>
struct GemmOperands {
  const T* a = nullptr;
  // The matrices that GemmShape::b describes, or else PackedMatrix::panels().
  const T* b = nullptr;
  T* c = nullptr;
  T alpha = 1;
  // In a batch, the residual has the batch strides of C.
  Epilogue<T> epilogue;
};

template <typename T>
class GemmPlan {
 public:
  GemmPlan() = default;
  // For pools of at most `threads` threads.
  GemmPlan(const GemmShape& shape, int threads);

  uint64_t scratch_bytes() const { return threads_ * thread_bytes_; }

  // `scratch` starts on a multiple of kAlignment.
  void Run(const GemmOperands<T>& operands, std::byte* scratch,
           ThreadPool& pool) const;

 private:
  void RunPart(const GemmOperands<T>& operands, const ProductPart& part,
               std::byte* scratch) const;
  void MultiplyPanels(const GemmOperands<T>& matrices, const ProductPart& part,
                      const T* panels, T* a_copy) const;

  GemmShape shape_;
  int threads_ = 0;
  // Each thread's scratch is this many packed columns of B, if B needs packing,
  // and then a block of rows of A, if A is transposed.
  int64_t packed_columns_ = 0;
  uint64_t packed_bytes_ = 0;
  uint64_t thread_bytes_ = 0;
};

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_GEMM_GEMM_H_

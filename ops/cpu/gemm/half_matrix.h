// Products of float32 rows with a matrix that stays in float16 or bfloat16.
// A few panels at a time are widened into the cache, so the result is that of
// the same matrix in float32.

#ifndef TENON_OPS_CPU_GEMM_HALF_MATRIX_H_
#define TENON_OPS_CPU_GEMM_HALF_MATRIX_H_

#include <cstddef>
#include <cstdint>

#include "ops/shared/epilogue.h"
#include "runtime/base/status.h"
#include "runtime/tensor.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {

class HalfMatrix {
 public:
  // `b` is [depth, columns], or the reverse if it is transposed.
  static Result<HalfMatrix> Pack(const Tensor& b, bool transposed,
                                 ThreadPool& pool);

  size_t ScratchBytes(int threads) const;

  // `a` is [rows, depth] and `c` is [rows, columns].
  void Multiply(const float* a, int64_t rows, float* c,
                const Epilogue<float>& epilogue, std::byte* scratch,
                ThreadPool& pool) const;

 private:
  int64_t thread_elements() const;

  ElementType type_;
  int64_t depth_;
  int64_t columns_;
  Buffer panels_;
};

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_GEMM_HALF_MATRIX_H_

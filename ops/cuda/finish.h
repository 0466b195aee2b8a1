// One pass over sums that a product has stored, which does their epilogue.

#ifndef TENON_OPS_CUDA_FINISH_H_
#define TENON_OPS_CUDA_FINISH_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "ops/shared/epilogue.h"
#include "runtime/device.h"

namespace tenon::cuda {

// output = epilogue(sums) * (factors + factor_bias), where the last two may be
// null. The output is dense, and may be the sums.
template <typename T>
struct Finishing {
  const T* sums;
  int64_t stride;  // From row to row of the sums and of the factors.
  Epilogue<T> epilogue;
  T* output;
  int64_t columns;
  const T* factors = nullptr;
  const T* factor_bias = nullptr;
};

inline constexpr size_t kMostFinishings = 3;

// All of `parts` take one launch, and none if they would change nothing.
template <typename T>
Status FinishRows(std::span<const Finishing<T>> parts, int64_t rows,
                  Stream& stream);

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_FINISH_H_

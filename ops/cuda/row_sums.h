// Running sums along rows that fit in registers.

#ifndef TENON_OPS_CUDA_ROW_SUMS_H_
#define TENON_OPS_CUDA_ROW_SUMS_H_

#include "ops/cuda/rows.h"
#include "runtime/device.h"

namespace tenon::cuda {

template <BulkFloat T>
Status RunningSums(const Rows& rows, bool exclusive, bool reverse, const T* x,
                   T* y, Stream& stream);

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_ROW_SUMS_H_

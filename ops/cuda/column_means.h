// The mean over a middle axis, as in a global pool of channel-last images, with
// 128-bit loads.

#ifndef TENON_OPS_CUDA_COLUMN_MEANS_H_
#define TENON_OPS_CUDA_COLUMN_MEANS_H_

#include "ops/cuda/pack_bits.h"
#include "ops/cuda/reduction.h"
#include "runtime/device.h"

namespace tenon::cuda {

// Returns false, with nothing queued, for a reduction that does not suit.
template <BulkFloat T>
Result<bool> TryColumnMeans(const Reduction& plan, const T* x, T* y,
                            Stream& stream);

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_COLUMN_MEANS_H_

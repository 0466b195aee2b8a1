// A LayerNorm of rows that fit in registers, with the sum that may come before
// it, in one launch.

#ifndef TENON_OPS_CUDA_LAYER_NORM_ROWS_H_
#define TENON_OPS_CUDA_LAYER_NORM_ROWS_H_

#include "ops/cuda/layer_norm.h"
#include "ops/cuda/pack_bits.h"

namespace tenon::cuda {

// As in LayerNorm::RunOnSum. Without `skip`, nothing is added.
struct SkipSum {
  const Tensor* x_bias = nullptr;
  const Tensor* skip = nullptr;
  Tensor* sum = nullptr;
};

// Returns false, with nothing queued, if the operands do not suit.
template <BulkFloat T>
Result<bool> TryLayerNormRows(const LayerNorm& norm, const SkipSum& addends,
                              Stream& stream);

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_LAYER_NORM_ROWS_H_

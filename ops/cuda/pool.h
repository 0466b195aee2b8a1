// Max, average and norm pooling of channel-last images, with the rules of
// ops/cpu/pool/pool.h.

#ifndef TENON_OPS_CUDA_POOL_H_
#define TENON_OPS_CUDA_POOL_H_

#include <cstdint>

#include "ops/cuda/volume.h"
#include "runtime/kernel.h"

namespace tenon::cuda {

// Each works from the call's first input to its first output.

// `indices` may be null.
template <typename T>
Status MaxPool(const KernelCall& call, const Volume& volume, int64_t* indices,
               bool column_major);

template <typename T>
Status AveragePool(const KernelCall& call, const Volume& volume,
                   bool counts_padding);

template <typename T>
Status NormPool(const KernelCall& call, const Volume& volume, double p);

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_POOL_H_

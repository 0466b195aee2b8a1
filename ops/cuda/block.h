// The sizes of a warp and of a block, which plans and kernels both count with.

#ifndef TENON_OPS_CUDA_BLOCK_H_
#define TENON_OPS_CUDA_BLOCK_H_

namespace tenon::cuda {

inline constexpr int kWarp = 32;
// The threads of a block, unless its launch says otherwise.
inline constexpr int kBlock = 256;
inline constexpr int kWarpsInBlock = kBlock / kWarp;
inline constexpr unsigned kWholeWarp = ~0U;

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_BLOCK_H_

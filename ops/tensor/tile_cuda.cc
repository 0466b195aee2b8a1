#include "ops/cuda/copies.h"
#include "ops/tensor/tile_kernel.h"

namespace tenon::ops {

using TileCuda = TileKernel<cuda::Copies>;

}  // namespace tenon::ops

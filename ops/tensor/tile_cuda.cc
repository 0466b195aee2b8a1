#include "ops/cuda/copies.h"
#include "ops/tensor/tile_kernel.h"
#include "ops/tensor/tile_op.h"

namespace tenon::ops {

using TileCuda = TileKernel<cuda::Copies>;

}  // namespace tenon::ops

#include "ops/cpu/copy/copies.h"
#include "ops/tensor/tile_kernel.h"
#include "ops/tensor/tile_op.h"

namespace tenon::ops {

using TileCpu = TileKernel<cpu::Copies>;

}  // namespace tenon::ops

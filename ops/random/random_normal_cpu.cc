#include "ops/random/cpu_distributions.h"
#include "ops/random/random_normal_op.h"

namespace tenon::ops {

using RandomNormalCpu = NormalKernel<RandomNormalOp>;

}  // namespace tenon::ops

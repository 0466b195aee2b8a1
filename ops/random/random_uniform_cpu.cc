#include "ops/random/cpu_distributions.h"
#include "ops/random/random_uniform_op.h"

namespace tenon::ops {

using RandomUniformCpu = UniformKernel<RandomUniformOp>;

}  // namespace tenon::ops

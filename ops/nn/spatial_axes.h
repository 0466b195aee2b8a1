// The axes that a global pool reduces.

#ifndef TENON_OPS_NN_SPATIAL_AXES_H_
#define TENON_OPS_NN_SPATIAL_AXES_H_

#include "ops/core/definition.h"

namespace tenon::ops {

// A list of all axes of `x` after the second, even if its rank is unknown.
ValueId SpatialAxes(Rewriter& rewriter, ValueId x);

}  // namespace tenon::ops

#endif  // TENON_OPS_NN_SPATIAL_AXES_H_

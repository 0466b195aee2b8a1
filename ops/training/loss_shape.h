// The shapes that the classification losses take and give.

#ifndef TENON_OPS_TRAINING_LOSS_SHAPE_H_
#define TENON_OPS_TRAINING_LOSS_SHAPE_H_

#include "runtime/base/status.h"
#include "runtime/dim.h"
#include "runtime/fact.h"

namespace tenon::ops {

// `weights` may be null. A loss that is reduced is a scalar.
Result<Dims> LossShape(const Dims& scores, const Dims& labels,
                       const Fact* weights, bool is_reduced);

}  // namespace tenon::ops

#endif  // TENON_OPS_TRAINING_LOSS_SHAPE_H_

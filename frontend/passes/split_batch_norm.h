// Writes a BatchNormalization that follows a convolution or a product as a Mul
// and an Add by constants, which later passes move into the weights.

#ifndef TENON_FRONTEND_PASSES_SPLIT_BATCH_NORM_H_
#define TENON_FRONTEND_PASSES_SPLIT_BATCH_NORM_H_

#include "frontend/passes/pass.h"

namespace tenon::passes {

Status SplitBatchNorm(ir::Graph& graph, const PassContext& context);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_SPLIT_BATCH_NORM_H_

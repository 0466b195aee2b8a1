// Stores float32 weights in 16 bits where those hold every number exactly: the
// matrices of dense layers and experts, the scales of block-quantised ones, and
// embedding tables. Most language models were trained in 16 bits, and a token's
// time is that of reading the weights. No result changes.

#ifndef TENON_FRONTEND_PASSES_NARROW_WEIGHTS_H_
#define TENON_FRONTEND_PASSES_NARROW_WEIGHTS_H_

#include "frontend/passes/pass.h"

namespace tenon::passes {

Status NarrowWeights(ir::Graph& graph, const PassContext& context);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_NARROW_WEIGHTS_H_

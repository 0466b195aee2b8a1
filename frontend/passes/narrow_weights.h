// Stores a dense layer's float32 weights, or the scales of its block-quantised
// ones, in 16 bits where those hold every number exactly. Most language models
// were trained in 16 bits, and a token's time is that of reading the weights.
// No result changes.

#ifndef TENON_FRONTEND_PASSES_NARROW_WEIGHTS_H_
#define TENON_FRONTEND_PASSES_NARROW_WEIGHTS_H_

#include "frontend/passes/pass.h"

namespace tenon::passes {

Status NarrowWeights(ir::Graph& graph, const PassContext& context);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_NARROW_WEIGHTS_H_

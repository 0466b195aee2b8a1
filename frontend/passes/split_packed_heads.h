// One dense layer often computes Q, K and V together. The model reshapes its
// result to [..., 3, heads, size], moves the 3 to the front, and takes the
// parts from there, which copies everything twice. This splits the last axis
// first. The layer can then write the parts itself, and attention reads them
// untransposed.

#ifndef TENON_FRONTEND_PASSES_SPLIT_PACKED_HEADS_H_
#define TENON_FRONTEND_PASSES_SPLIT_PACKED_HEADS_H_

#include "frontend/passes/pass.h"

namespace tenon::passes {

Status SplitPackedHeads(ir::Graph& graph, const PassContext& context);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_SPLIT_PACKED_HEADS_H_

// Computes at load, with the ordinary kernels, what follows from constants and
// known shapes. It infers each node anew on the way, so that what one node's
// result reveals of a shape lets the next fold too.

#ifndef TENON_FRONTEND_PASSES_FOLD_CONSTANTS_H_
#define TENON_FRONTEND_PASSES_FOLD_CONSTANTS_H_

#include "frontend/passes/pass.h"

namespace tenon::passes {

Status FoldConstants(ir::Graph& graph, const PassContext& context);

// The same for one node.
Status InferAndFold(ir::Graph& graph, ir::NodeId id,
                    const PassContext& context);

// Folds the nodes that were added since graph.next_node() was `first`.
Status FoldNodesFrom(ir::Graph& graph, ir::NodeId first,
                     const PassContext& context);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_FOLD_CONSTANTS_H_

// Keeps an optional rewrite from making a graph that the target cannot run,
// which may have only some operators and types.

#ifndef TENON_FRONTEND_PASSES_RUNNABLE_H_
#define TENON_FRONTEND_PASSES_RUNNABLE_H_

#include "frontend/passes/pass.h"

namespace tenon::passes {

// Whether the target can run or fold all the nodes from `first` on, which
// nothing else uses yet. If not, they are erased.
bool KeepIfRunnable(ir::Graph& graph, ir::NodeId first,
                    const PassContext& context);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_RUNNABLE_H_

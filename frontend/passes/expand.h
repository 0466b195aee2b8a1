// Rewrites each operator that has no kernel of its own in terms of others.

#ifndef TENON_FRONTEND_PASSES_EXPAND_H_
#define TENON_FRONTEND_PASSES_EXPAND_H_

#include "frontend/passes/pass.h"

namespace tenon::passes {

Status Expand(ir::Graph& graph, const PassContext& context);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_EXPAND_H_

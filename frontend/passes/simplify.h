// Drops nodes that change nothing, and puts others in the one form that later
// passes look for.

#ifndef TENON_FRONTEND_PASSES_SIMPLIFY_H_
#define TENON_FRONTEND_PASSES_SIMPLIFY_H_

#include "frontend/passes/pass.h"

namespace tenon::passes {

Status Simplify(ir::Graph& graph, const PassContext& context);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_SIMPLIFY_H_

// Replaces each If whose condition is constant with the branch that it takes,
// so that folding and fusion see across it and the other branch's weights go.

#ifndef TENON_FRONTEND_PASSES_INLINE_BRANCHES_H_
#define TENON_FRONTEND_PASSES_INLINE_BRANCHES_H_

#include "frontend/passes/pass.h"

namespace tenon::passes {

Status InlineBranches(ir::Graph& graph, const PassContext& context);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_INLINE_BRANCHES_H_

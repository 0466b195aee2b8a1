// Lets an operator read a value as it was before an Expand repeated it, as
// `expand_as` does in PyTorch.

#ifndef TENON_FRONTEND_PASSES_DROP_EXPANDS_H_
#define TENON_FRONTEND_PASSES_DROP_EXPANDS_H_

#include "frontend/passes/pass.h"

namespace tenon::passes {

Status DropExpands(ir::Graph& graph, const PassContext& context);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_DROP_EXPANDS_H_

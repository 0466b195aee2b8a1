// Erases what no output depends on.

#ifndef TENON_FRONTEND_PASSES_REMOVE_DEAD_CODE_H_
#define TENON_FRONTEND_PASSES_REMOVE_DEAD_CODE_H_

#include "frontend/passes/pass.h"

namespace tenon::passes {

Status RemoveDeadCode(ir::Graph& graph, const PassContext& context);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_REMOVE_DEAD_CODE_H_

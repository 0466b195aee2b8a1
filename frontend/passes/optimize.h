// The passes in their order.

#ifndef TENON_FRONTEND_PASSES_OPTIMIZE_H_
#define TENON_FRONTEND_PASSES_OPTIMIZE_H_

#include "frontend/passes/pass.h"

namespace tenon::passes {

// Makes a graph fit to be lowered. With `optimize`, also makes it fast.
Status Prepare(ir::Graph& graph, const PassContext& context, bool optimize);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_OPTIMIZE_H_

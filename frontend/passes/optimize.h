// The passes in their order.

#ifndef TENON_FRONTEND_PASSES_OPTIMIZE_H_
#define TENON_FRONTEND_PASSES_OPTIMIZE_H_

#include <functional>

#include "frontend/passes/pass.h"

namespace tenon::passes {

// Rewrites a main graph for a caller who will run it in one certain way. It
// sees dense layers and attention fused, and narrow floats not yet widened.
using Specialization = std::function<Status(ir::Graph&, const PassContext&)>;

// Makes a graph fit to be lowered. With `optimize`, also makes it fast.
Status Prepare(ir::Graph& graph, const PassContext& context, bool optimize,
               const Specialization& specialize = {});

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_OPTIMIZE_H_

// Moves a Slice or a Gather of a few rows, such as a CLS token or the last
// position, above the layers before it that treat each row apart.

#ifndef TENON_FRONTEND_PASSES_HOIST_SLICES_H_
#define TENON_FRONTEND_PASSES_HOIST_SLICES_H_

#include "frontend/passes/pass.h"

namespace tenon::passes {

Status HoistSlices(ir::Graph& graph, const PassContext& context);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_HOIST_SLICES_H_

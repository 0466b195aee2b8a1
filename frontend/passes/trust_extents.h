// Gives `allowzero` to the Reshapes with computed targets that lead to an
// attention, whose fusion needs to know their extents.
//
// The result is then the exporting framework's. It is the standard's too,
// unless the standard's run fails, or two of the target's extents are 0 at
// once.

#ifndef TENON_FRONTEND_PASSES_TRUST_EXTENTS_H_
#define TENON_FRONTEND_PASSES_TRUST_EXTENTS_H_

#include "frontend/passes/pass.h"

namespace tenon::passes {

Status TrustExtents(ir::Graph& graph, const Context& context);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_TRUST_EXTENTS_H_

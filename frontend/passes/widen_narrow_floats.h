// Casts floats of under 32 bits to float32 and back around each kernel that
// does not take them. A value stays in float32 only if its readers go on
// computing with it towards a single result, so that all see one number.

#ifndef TENON_FRONTEND_PASSES_WIDEN_NARROW_FLOATS_H_
#define TENON_FRONTEND_PASSES_WIDEN_NARROW_FLOATS_H_

#include "frontend/passes/pass.h"

namespace tenon::passes {

Status WidenNarrowFloats(ir::Graph& graph, const PassContext& context);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_WIDEN_NARROW_FLOATS_H_

// Lets a Linear read its 16-bit weights as they are. It runs between the
// widening that casts them and the folding that would double their size.

#ifndef TENON_FRONTEND_PASSES_KEEP_WEIGHTS_NARROW_H_
#define TENON_FRONTEND_PASSES_KEEP_WEIGHTS_NARROW_H_

#include "frontend/passes/pass.h"

namespace tenon::passes {

Status KeepWeightsNarrow(ir::Graph& graph, const PassContext& context);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_KEEP_WEIGHTS_NARROW_H_

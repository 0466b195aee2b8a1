// Rewrites an operator that names axes of its first input, to work on that
// input as it was before a Transpose.

#ifndef TENON_FRONTEND_PASSES_RENUMBER_AXES_H_
#define TENON_FRONTEND_PASSES_RENUMBER_AXES_H_

#include "frontend/passes/pass.h"

namespace tenon::passes {

bool NamesAxes(const Op& op);

// Emits `node` on `source`, whose axis perm[i] is the node's axis i. Returns
// nothing if too little is known.
ValueIds EmitRenumbered(const ir::Node& node, ValueId source, const Shape& perm,
                        ir::Builder& builder);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_RENUMBER_AXES_H_

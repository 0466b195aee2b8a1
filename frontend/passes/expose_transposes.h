// Rewrites operators that fix the place of the channels into forms that begin
// and end with a Transpose or a view, which transpose sinking can then cancel.

#ifndef TENON_FRONTEND_PASSES_EXPOSE_TRANSPOSES_H_
#define TENON_FRONTEND_PASSES_EXPOSE_TRANSPOSES_H_

#include "frontend/passes/pass.h"

namespace tenon::passes {

Status ExposeTransposes(ir::Graph& graph, const PassContext& context);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_EXPOSE_TRANSPOSES_H_

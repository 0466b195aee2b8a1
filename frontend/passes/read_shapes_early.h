// Takes a shape from an earlier value, where only Shapes read the later one.
// The nodes between them, such as a Transpose or a Slice, then need not run.

#ifndef TENON_FRONTEND_PASSES_READ_SHAPES_EARLY_H_
#define TENON_FRONTEND_PASSES_READ_SHAPES_EARLY_H_

#include "frontend/passes/pass.h"

namespace tenon::passes {

Status ReadShapesEarly(ir::Graph& graph, const PassContext& context);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_READ_SHAPES_EARLY_H_

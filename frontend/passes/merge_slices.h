// Makes one copy of Slices in a row along different axes, which is how PyTorch
// exports `x[a:b, c:d]`.

#ifndef TENON_FRONTEND_PASSES_MERGE_SLICES_H_
#define TENON_FRONTEND_PASSES_MERGE_SLICES_H_

#include "frontend/passes/pass.h"

namespace tenon::passes {

Status MergeSlices(ir::Graph& graph, const PassContext& context);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_MERGE_SLICES_H_

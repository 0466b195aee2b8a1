// Joins connected float32 elementwise operators into one step, which makes one
// pass over memory. It takes what the other fusions have left.

#ifndef TENON_FRONTEND_PASSES_FUSE_CHAINS_H_
#define TENON_FRONTEND_PASSES_FUSE_CHAINS_H_

#include "frontend/passes/pass.h"

namespace tenon::passes {

Status FuseChains(ir::Graph& graph, const PassContext& context);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_FUSE_CHAINS_H_

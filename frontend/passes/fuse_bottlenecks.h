// Joins a depthwise convolution with the pointwise ones around it, so that the
// wide images between them stay in the cache.

#ifndef TENON_FRONTEND_PASSES_FUSE_BOTTLENECKS_H_
#define TENON_FRONTEND_PASSES_FUSE_BOTTLENECKS_H_

#include "frontend/passes/pass.h"

namespace tenon::passes {

Status FuseBottlenecks(ir::Graph& graph, const PassContext& context);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_FUSE_BOTTLENECKS_H_

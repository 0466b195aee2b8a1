// Joins a LayerNormalization or RMSNormalization with the residual sum before
// it. That is for a GPU, where it saves a launch and a reading of the sum.

#ifndef TENON_FRONTEND_PASSES_FUSE_SKIP_NORMS_H_
#define TENON_FRONTEND_PASSES_FUSE_SKIP_NORMS_H_

#include "frontend/passes/pass.h"

namespace tenon::passes {

Status FuseSkipNorms(ir::Graph& graph, const PassContext& context);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_FUSE_SKIP_NORMS_H_

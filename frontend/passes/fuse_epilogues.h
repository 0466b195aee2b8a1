// Moves what follows a convolution or a Linear into it:
// a scale and a bias for each channel, a residual, an activation and a
// quantisation.

#ifndef TENON_FRONTEND_PASSES_FUSE_EPILOGUES_H_
#define TENON_FRONTEND_PASSES_FUSE_EPILOGUES_H_

#include "frontend/passes/pass.h"

namespace tenon::passes {

Status FuseEpilogues(ir::Graph& graph, const PassContext& context);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_FUSE_EPILOGUES_H_

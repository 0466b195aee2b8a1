// Recognises GroupNormalization as PyTorch spells it out: an
// InstanceNormalization between two Reshapes, then a scale and a shift.

#ifndef TENON_FRONTEND_PASSES_FUSE_GROUP_NORM_H_
#define TENON_FRONTEND_PASSES_FUSE_GROUP_NORM_H_

#include "frontend/passes/pass.h"

namespace tenon::passes {

Status FuseGroupNorm(ir::Graph& graph, const PassContext& context);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_FUSE_GROUP_NORM_H_

// Recognises LayerNormalization and RMSNormalization where they are spelled
// out.

#ifndef TENON_FRONTEND_PASSES_FUSE_LAYER_NORM_H_
#define TENON_FRONTEND_PASSES_FUSE_LAYER_NORM_H_

#include "frontend/passes/pass.h"

namespace tenon::passes {

Status FuseLayerNorm(ir::Graph& graph, const PassContext& context);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_FUSE_LAYER_NORM_H_

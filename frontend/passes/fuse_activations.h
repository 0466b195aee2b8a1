// Recognises Gelu, Swish and HardSwish where they are spelled out.

#ifndef TENON_FRONTEND_PASSES_FUSE_ACTIVATIONS_H_
#define TENON_FRONTEND_PASSES_FUSE_ACTIVATIONS_H_

#include "frontend/passes/pass.h"

namespace tenon::passes {

Status FuseActivations(ir::Graph& graph, const PassContext& context);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_FUSE_ACTIVATIONS_H_

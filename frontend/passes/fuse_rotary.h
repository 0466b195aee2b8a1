// Recognises a rotary embedding as PyTorch spells it out.

#ifndef TENON_FRONTEND_PASSES_FUSE_ROTARY_H_
#define TENON_FRONTEND_PASSES_FUSE_ROTARY_H_

#include "frontend/passes/pass.h"

namespace tenon::passes {

Status FuseRotary(ir::Graph& graph, const PassContext& context);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_FUSE_ROTARY_H_

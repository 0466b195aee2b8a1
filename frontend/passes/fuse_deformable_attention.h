// Recognises the heart of deformable attention: GridSamples of several levels,
// whose points are joined, weighted and summed. Each level then sums its own
// points as it samples them, so they are never stored.

#ifndef TENON_FRONTEND_PASSES_FUSE_DEFORMABLE_ATTENTION_H_
#define TENON_FRONTEND_PASSES_FUSE_DEFORMABLE_ATTENTION_H_

#include "frontend/passes/pass.h"

namespace tenon::passes {

Status FuseDeformableAttention(ir::Graph& graph, const PassContext& context);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_FUSE_DEFORMABLE_ATTENTION_H_

// Joins the two products of attention, with the mask and the softmax between
// them. It runs after FuseMatMul.

#ifndef TENON_FRONTEND_PASSES_FUSE_ATTENTION_H_
#define TENON_FRONTEND_PASSES_FUSE_ATTENTION_H_

#include "frontend/passes/pass.h"

namespace tenon::passes {

Status FuseAttention(ir::Graph& graph, const PassContext& context);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_FUSE_ATTENTION_H_

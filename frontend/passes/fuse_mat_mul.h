// Moves the transposes and scalar factors around a product of two computed
// tensors into it, as attention has them.

#ifndef TENON_FRONTEND_PASSES_FUSE_MAT_MUL_H_
#define TENON_FRONTEND_PASSES_FUSE_MAT_MUL_H_

#include "frontend/passes/pass.h"

namespace tenon::passes {

Status FuseMatMul(ir::Graph& graph, const PassContext& context);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_FUSE_MAT_MUL_H_

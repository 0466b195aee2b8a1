// Lets a dense layer write the parts of the Split of its channels itself.

#ifndef TENON_FRONTEND_PASSES_FUSE_DENSE_SPLITS_H_
#define TENON_FRONTEND_PASSES_FUSE_DENSE_SPLITS_H_

#include "frontend/passes/pass.h"

namespace tenon::passes {

Status FuseDenseSplits(ir::Graph& graph, const PassContext& context);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_FUSE_DENSE_SPLITS_H_

// Lets a dense layer take in the gate, the Concat or the scaling that feeds it
// or follows it.

#ifndef TENON_FRONTEND_PASSES_FUSE_DENSE_INPUTS_H_
#define TENON_FRONTEND_PASSES_FUSE_DENSE_INPUTS_H_

#include "frontend/passes/pass.h"

namespace tenon::passes {

Status FuseDenseInputs(ir::Graph& graph, const PassContext& context);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_FUSE_DENSE_INPUTS_H_

// Makes one product of the Linear layers that read one value, such as Q, K and
// V, and of a dense layer and the Split of its channels.

#ifndef TENON_FRONTEND_PASSES_FORK_DENSE_LAYERS_H_
#define TENON_FRONTEND_PASSES_FORK_DENSE_LAYERS_H_

#include "frontend/passes/pass.h"

namespace tenon::passes {

Status ForkDenseLayers(ir::Graph& graph, const PassContext& context);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_FORK_DENSE_LAYERS_H_

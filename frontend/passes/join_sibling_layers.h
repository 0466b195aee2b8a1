// Makes one Linear of those that read one value, such as Q, K and V.

#ifndef TENON_FRONTEND_PASSES_JOIN_SIBLING_LAYERS_H_
#define TENON_FRONTEND_PASSES_JOIN_SIBLING_LAYERS_H_

#include "frontend/passes/pass.h"

namespace tenon::passes {

Status JoinSiblingLayers(ir::Graph& graph, const PassContext& context);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_JOIN_SIBLING_LAYERS_H_

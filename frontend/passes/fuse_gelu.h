// Recognises Gelu as exporters wrote it before opset 20, with erf or with tanh.

#ifndef TENON_FRONTEND_PASSES_FUSE_GELU_H_
#define TENON_FRONTEND_PASSES_FUSE_GELU_H_

#include "frontend/passes/pass.h"

namespace tenon::passes {

Status FuseGelu(ir::Graph& graph, const Context& context);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_FUSE_GELU_H_

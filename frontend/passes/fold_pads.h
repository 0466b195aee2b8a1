// Adds a Pad with zeros to the padding of the convolution that reads it.

#ifndef TENON_FRONTEND_PASSES_FOLD_PADS_H_
#define TENON_FRONTEND_PASSES_FOLD_PADS_H_

#include "frontend/passes/pass.h"

namespace tenon::passes {

Status FoldPads(ir::Graph& graph, const PassContext& context);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_FOLD_PADS_H_

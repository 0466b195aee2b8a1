// Moves each Transpose past the operators that do not care for the order of the
// axes, until it meets its inverse. Convolution and pooling expand to
// channel-last kernels between transposes, so this leaves a whole network
// channel-last.

#ifndef TENON_FRONTEND_PASSES_SINK_TRANSPOSES_H_
#define TENON_FRONTEND_PASSES_SINK_TRANSPOSES_H_

#include "frontend/passes/pass.h"

namespace tenon::passes {

Status SinkTransposes(ir::Graph& graph, const PassContext& context);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_SINK_TRANSPOSES_H_

// Recognises LogSoftmax where it is spelled out as in the standard's function
// body. That form loses a log-probability near zero to rounding, so this pass
// is one of accuracy, and runs even without optimisation.

#ifndef TENON_FRONTEND_PASSES_FUSE_LOG_SOFTMAX_H_
#define TENON_FRONTEND_PASSES_FUSE_LOG_SOFTMAX_H_

#include "frontend/passes/pass.h"

namespace tenon::passes {

Status FuseLogSoftmax(ir::Graph& graph, const PassContext& context);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_FUSE_LOG_SOFTMAX_H_

// Turns a tensor that a Loop extends by one row on each trip, as in
// `all = torch.cat((all, row[None]))`, into a scan output. The Concat in the
// body would copy all earlier rows again on every trip.

#ifndef TENON_FRONTEND_PASSES_STACK_LOOP_OUTPUTS_H_
#define TENON_FRONTEND_PASSES_STACK_LOOP_OUTPUTS_H_

#include "frontend/passes/pass.h"

namespace tenon::passes {

Status StackLoopOutputs(ir::Graph& graph, const PassContext& context);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_STACK_LOOP_OUTPUTS_H_

// GPTQ's activation order scatters the rows of each block of a MatMulNBits, and
// `g_idx` says where to. This sorts the weights' rows into their blocks, and
// gathers the input's columns to match, which leaves an ordinary MatMulNBits.

#ifndef TENON_FRONTEND_PASSES_UNDO_ACTIVATION_ORDER_H_
#define TENON_FRONTEND_PASSES_UNDO_ACTIVATION_ORDER_H_

#include "frontend/passes/pass.h"

namespace tenon::passes {

Status UndoActivationOrder(ir::Graph& graph, const PassContext& context);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_UNDO_ACTIVATION_ORDER_H_

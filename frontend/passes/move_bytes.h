// Lets the operators that only move data move a quantised tensor's bytes, and
// not the floats that those stand for. It runs before transposes are sunk,
// which then meet no QuantizeLinear and DequantizeLinear between such steps.

#ifndef TENON_FRONTEND_PASSES_MOVE_BYTES_H_
#define TENON_FRONTEND_PASSES_MOVE_BYTES_H_

#include "frontend/passes/pass.h"

namespace tenon::passes {

Status MoveBytes(ir::Graph& graph, const PassContext& context);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_MOVE_BYTES_H_

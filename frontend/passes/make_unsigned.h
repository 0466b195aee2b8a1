// Turns int8 activations into uint8 ones that stand for the same numbers, where
// only DequantizeLinear reads them. The CPU's GEMM takes unsigned bytes, and
// would otherwise copy each layer's input.

#ifndef TENON_FRONTEND_PASSES_MAKE_UNSIGNED_H_
#define TENON_FRONTEND_PASSES_MAKE_UNSIGNED_H_

#include "frontend/passes/pass.h"

namespace tenon::passes {

Status MakeUnsigned(ir::Graph& graph, const PassContext& context);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_MAKE_UNSIGNED_H_

// Turns each form of a GEMM with constant or quantised weights into a Linear,
// which later passes look for. A convolution of integers takes in its scale
// likewise.

#ifndef TENON_FRONTEND_PASSES_FORM_DENSE_LAYERS_H_
#define TENON_FRONTEND_PASSES_FORM_DENSE_LAYERS_H_

#include "frontend/passes/pass.h"

namespace tenon::passes {

Status FormDenseLayers(ir::Graph& graph, const PassContext& context);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_FORM_DENSE_LAYERS_H_

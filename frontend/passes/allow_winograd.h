// Lets convolutions with trained filters take Winograd's method. Filters that
// were written by hand, to count or to spread a mask, rely on exact sums.

#ifndef TENON_FRONTEND_PASSES_ALLOW_WINOGRAD_H_
#define TENON_FRONTEND_PASSES_ALLOW_WINOGRAD_H_

#include "frontend/passes/pass.h"

namespace tenon::passes {

Status AllowWinograd(ir::Graph& graph, const PassContext& context);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_ALLOW_WINOGRAD_H_

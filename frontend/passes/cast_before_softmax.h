// PyTorch's `softmax(x, dtype=torch.float32)` casts first, and so has float32's
// precision, but is exported as a 16-bit Softmax and then a Cast. ONNX Runtime
// does not round between the two either. This puts a Cast first again.

#ifndef TENON_FRONTEND_PASSES_CAST_BEFORE_SOFTMAX_H_
#define TENON_FRONTEND_PASSES_CAST_BEFORE_SOFTMAX_H_

#include "frontend/passes/pass.h"

namespace tenon::passes {

Status CastBeforeSoftmax(ir::Graph& graph, const PassContext& context);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_CAST_BEFORE_SOFTMAX_H_

// Lets a product or a convolution of two dequantised tensors multiply their
// integers. It runs before constant folding would turn the weights into floats.

#ifndef TENON_FRONTEND_PASSES_MULTIPLY_INTEGERS_H_
#define TENON_FRONTEND_PASSES_MULTIPLY_INTEGERS_H_

#include "frontend/passes/pass.h"

namespace tenon::passes {

Status MultiplyIntegers(ir::Graph& graph, const PassContext& context);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_MULTIPLY_INTEGERS_H_

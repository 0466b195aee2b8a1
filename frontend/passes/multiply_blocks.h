// Turns a product with weights that DequantizeLinear decodes block by block
// into MatMulNBits, which never expands the matrix. It runs before constant
// folding would turn small weights into floats.

#ifndef TENON_FRONTEND_PASSES_MULTIPLY_BLOCKS_H_
#define TENON_FRONTEND_PASSES_MULTIPLY_BLOCKS_H_

#include "frontend/passes/pass.h"

namespace tenon::passes {

Status MultiplyBlocks(ir::Graph& graph, const PassContext& context);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_MULTIPLY_BLOCKS_H_

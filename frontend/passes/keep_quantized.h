// Does what lies between a DequantizeLinear and a QuantizeLinear on the bytes
// themselves: a function of one byte by a table, a sum, a scale and a shift for
// each channel, or a pool. It also lets the quantisation of an RGB image make
// it channel-last.

#ifndef TENON_FRONTEND_PASSES_KEEP_QUANTIZED_H_
#define TENON_FRONTEND_PASSES_KEEP_QUANTIZED_H_

#include "frontend/passes/pass.h"

namespace tenon::passes {

Status KeepQuantized(ir::Graph& graph, const PassContext& context);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_KEEP_QUANTIZED_H_

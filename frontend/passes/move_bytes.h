// Lets the operators that only move data move a quantised tensor's bytes, and
// not the floats that those stand for. It runs before transposes are sunk,
// which then meet no QuantizeLinear and DequantizeLinear between such steps.

#ifndef TENON_FRONTEND_PASSES_MOVE_BYTES_H_
#define TENON_FRONTEND_PASSES_MOVE_BYTES_H_

#include "frontend/passes/pass.h"
#include "frontend/passes/pattern.h"

namespace tenon::passes {

// `result` quantises `x`, or what a `step` that only picks elements makes of
// it. If `x` was dequantised from the same kind of bytes, this takes the step
// on those. Otherwise it gives kNoValue.
ValueId OnSameBytes(const Match& match, const Pattern& x, const Pattern& step,
                    const Pattern& result, Rewriter& rewriter);

Status MoveBytes(ir::Graph& graph, const PassContext& context);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_MOVE_BYTES_H_

// Moves a pointwise convolution ahead of the Resize that enlarges its input, or
// a part of it in a Concat. Both are linear, one across channels and the other
// across pixels, so they commute, and the convolution then has fewer pixels.

#ifndef TENON_FRONTEND_PASSES_CONVOLVE_BEFORE_RESIZE_H_
#define TENON_FRONTEND_PASSES_CONVOLVE_BEFORE_RESIZE_H_

#include "frontend/passes/pass.h"

namespace tenon::passes {

Status ConvolveBeforeResize(ir::Graph& graph, const PassContext& context);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_CONVOLVE_BEFORE_RESIZE_H_

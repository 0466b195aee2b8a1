// The window whose stops are the blocks of a Col2Im.

#ifndef TENON_OPS_NN_BLOCK_WINDOW_H_
#define TENON_OPS_NN_BLOCK_WINDOW_H_

#include "ops/core/kernel.h"
#include "ops/core/window/sliding_window.h"
#include "ops/nn/col2im_op.h"
#include "ops/shared/window.h"

namespace tenon::ops {

// Over one channel of one image.
inline Window WindowOf(const Call<Col2ImOp>& call) {
  SlidingWindow window = SlidingWindow::Of(call.op);
  window.kernel_shape = call.in.block_shape.values<int64_t>();
  const Shape& images = call.out.output.shape();
  const Dims stops = *BlockGridShape(window, ToDims(images));
  Window result;
  for (size_t i = 0; i < window.kernel_shape.size(); ++i) {
    result.axes.push_back({.input = images[i + 2],
                           .output = stops[i + 2].number(),
                           .kernel = window.kernel_shape[i],
                           .stride = window.stride(i),
                           .dilation = window.dilation(i),
                           .pad_begin = window.pad_begin(i)});
  }
  return result;
}

}  // namespace tenon::ops

#endif  // TENON_OPS_NN_BLOCK_WINDOW_H_

// A pool's window.

#ifndef TENON_OPS_FUSED_POOL_WINDOW_H_
#define TENON_OPS_FUSED_POOL_WINDOW_H_

#include <algorithm>

#include "ops/core/kernel.h"
#include "ops/core/window/window_of.h"

namespace tenon::ops {

// Without a kernel_shape, it covers each image.
template <typename O>
Window PoolWindow(const Call<O>& call) {
  const Shape& x = call.in.x.shape();
  if (!call.op.kernel_shape.empty())
    return WindowOf(SlidingWindow::Of(call.op), call.op.kernel_shape, x,
                    call.out.y.shape());
  const int64_t pixels = Product(x.slice(1, x.size() - 1));
  return {.images = x[0],
          .axes = {{.input = pixels, .kernel = std::max<int64_t>(pixels, 1)}}};
}

}  // namespace tenon::ops

#endif  // TENON_OPS_FUSED_POOL_WINDOW_H_

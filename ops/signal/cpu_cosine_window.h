// The kernel that the windows share: each is a short sum of cosines.

#ifndef TENON_OPS_SIGNAL_CPU_COSINE_WINDOW_H_
#define TENON_OPS_SIGNAL_CPU_COSINE_WINDOW_H_

#include "runtime/tensor.h"
#include "runtime/thread_pool.h"

namespace tenon::ops {

// constant - first * cos(x) + second * cos(2 x), as x goes round once.
struct CosineWindow {
  // A periodic window stops one step short of the full turn.
  void Fill(bool periodic, Tensor& output, ThreadPool& pool) const;

  double constant;
  double first;
  double second = 0;
};

}  // namespace tenon::ops

#endif  // TENON_OPS_SIGNAL_CPU_COSINE_WINDOW_H_

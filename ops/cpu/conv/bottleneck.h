// A depthwise convolution of planar float32 images, with a pointwise one before
// it, after it, or both. A band of lines goes through all of them while it is
// in the cache.

#ifndef TENON_OPS_CPU_CONV_BOTTLENECK_H_
#define TENON_OPS_CPU_CONV_BOTTLENECK_H_

#include <cstddef>
#include <cstdint>
#include <memory>

#include "ops/cpu/conv/conv.h"
#include "ops/shared/epilogue.h"
#include "ops/shared/window.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {

struct BottleneckLayer {
  FilterShape shape;
  // Null for a layer that is left out.
  const float* packed_filters = nullptr;
  Epilogue<float> epilogue;
};

struct Bottleneck {
  BottleneckLayer before;
  BottleneckLayer depthwise;
  BottleneckLayer after;  // Only this one may have a residual.
};

class BottleneckPlan {
 public:
  // `window` is the depthwise layer's. It reads only the layers' shapes, and
  // which of them there are.
  BottleneckPlan(const Window& window, const Bottleneck& layers, int threads);

  uint64_t scratch_bytes() const {
    return (parts_ > 0 ? threads_ : 1) * task_bytes_;
  }

  void Run(const Bottleneck& layers, const float* input, float* output,
           std::byte* scratch, ThreadPool& pool) const;

 private:
  struct Lines {
    int64_t begin;
    int64_t end;
  };

  // The lines of the input that some of the output read.
  Lines Sources(Lines outputs) const;
  void RunLines(const Bottleneck& layers, int64_t image, Lines lines,
                const float* input, float* output, std::byte* scratch,
                ThreadPool& pool) const;

  Window window_;
  int threads_;
  // For the layers within a task.
  std::unique_ptr<ThreadPool> alone_ = std::make_unique<ThreadPool>(1);
  // Each image is cut into so many tasks. With too few lines to go round it is
  // 0, and the threads share each layer instead.
  int64_t parts_;
  int64_t band_lines_;  // Of the output.
  // A task's scratch space holds what the depthwise layer reads, what it
  // writes, and the layers' own.
  uint64_t read_bytes_;
  uint64_t written_bytes_;
  uint64_t task_bytes_;
};

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_CONV_BOTTLENECK_H_

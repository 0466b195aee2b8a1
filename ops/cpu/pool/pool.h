// Max, average and norm pooling of channel-last images, [images, spatial...,
// channels]. Only the maxima and means of floats are vectorised by hand.

#ifndef TENON_OPS_CPU_POOL_POOL_H_
#define TENON_OPS_CPU_POOL_POOL_H_

#include <cstddef>
#include <cstdint>

#include "ops/cpu/conv/window.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {

// How the pixels of one image are numbered in the indices of its maxima.
enum class PixelOrder : uint8_t { kRowMajor, kColumnMajor };

// Whether padding counts among the values that are averaged. What overhangs the
// padding never does.
enum class Padding : uint8_t { kExcluded, kIncluded };

// Every `scratch` starts on a multiple of kAlignment.
class PoolPlan {
 public:
  PoolPlan() = default;
  // For pools of at most `threads` threads.
  PoolPlan(const Window& window, int64_t channels, int threads)
      : window_(window), channels_(channels), threads_(threads) {}

  uint64_t scratch_bytes() const {
    return WindowSpanScratchBytes(window_, threads_);
  }

  // T is float, double, int8_t or uint8_t. A NaN is greater than any number. A
  // window that misses the input gives the least value, -infinity for floats.
  template <typename T>
  void Max(const T* input, T* output, std::byte* scratch,
           ThreadPool& pool) const;

  // Also finds each first maximum. `indices` is laid out like `output`, but
  // counts as ONNX does, through a channel-first input. A window that misses
  // the input gives -1.
  template <typename T>
  void MaxWithIndices(const T* input, T* output, int64_t* indices,
                      PixelOrder order, std::byte* scratch,
                      ThreadPool& pool) const;

  // T is float or double. A window that misses the input gives zero.
  template <typename T>
  void Average(const T* input, T* output, Padding padding, std::byte* scratch,
               ThreadPool& pool) const;

  // The p-norm of each window, for a positive `p`. T is float or double.
  template <typename T>
  void Norm(const T* input, T* output, double p, std::byte* scratch,
            ThreadPool& pool) const;

 private:
  Window window_;
  int64_t channels_ = 0;
  int threads_ = 0;
};

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_POOL_POOL_H_

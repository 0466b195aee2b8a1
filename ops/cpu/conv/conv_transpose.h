// The transpose of a convolution, on channel-last images in float or double.
//
// One product gives what each input pixel contributes through every tap, so no
// multiplication is wasted on the zeros between strides. The contributions are
// then added to the output, a block of input pixels at a time.

#ifndef TENON_OPS_CPU_CONV_CONV_TRANSPOSE_H_
#define TENON_OPS_CPU_CONV_CONV_TRANSPOSE_H_

#include <cstddef>
#include <cstdint>

#include "ops/cpu/conv/conv.h"
#include "ops/cpu/conv/window.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {

// Weights of shape [groups * channels, filters, kernel...].
template <typename T>
struct TransposedFilters {
  // The bytes of the packed weights, and of the scratch that packing needs.
  static uint64_t Bytes(const FilterShape& shape);

  // Both `packed` and `scratch` start on a multiple of kAlignment.
  static void PackInto(const T* weights, const FilterShape& shape, T* packed,
                       std::byte* scratch, ThreadPool& pool);
};

template <typename T>
class ConvTransposePlan {
 public:
  // `window` is that of the convolution: its input is the output here. For
  // pools of at most `threads` threads.
  ConvTransposePlan(const Window& window, const FilterShape& shape,
                    int threads);

  uint64_t scratch_bytes() const { return terms_bytes_ + work_bytes_; }

  // `bias` may be null. `scratch` starts on a multiple of kAlignment.
  void Run(const T* input, const T* packed_filters, const T* bias, T* output,
           std::byte* scratch, ThreadPool& pool) const;

 private:
  // The contributions of input pixels [begin, end) of one image, as [pixels,
  // groups, taps, filters]. A depthwise convolution has the pixels themselves,
  // and its weights.
  struct Terms {
    const T* values;
    const T* weights;
    int64_t begin;
    int64_t end;
  };

  ConvPlan<T> ProductOf(int64_t pixels) const;
  void Spread(const Terms& terms, int64_t top, int64_t bottom, T* image,
              std::byte* scratch, ThreadPool& pool) const;
  void SpreadOnLines(Terms terms, int64_t top, int64_t bottom, T* image,
                     Tap* taps) const;

  Window window_;
  FilterShape shape_;
  int threads_;
  int64_t pixel_terms_;
  int64_t block_pixels_;
  uint64_t terms_bytes_;
  uint64_t work_bytes_;
};

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_CONV_CONV_TRANSPOSE_H_

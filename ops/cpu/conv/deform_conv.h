// Deformable convolution of channel-last images, in float or double.
//
// For a block of output pixels, it samples the input where each tap has moved
// to. An ordinary convolution over those samples does the rest.

#ifndef TENON_OPS_CPU_CONV_DEFORM_CONV_H_
#define TENON_OPS_CPU_CONV_DEFORM_CONV_H_

#include <cstddef>
#include <cstdint>

#include "ops/cpu/conv/conv.h"
#include "ops/cpu/conv/window.h"
#include "ops/cpu/resample/sampler.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {

template <typename T>
struct Deformation {
  // [output pixels, offset groups, taps, spatial axes]
  const T* offsets = nullptr;
  // [output pixels, offset groups, taps], or null for all ones.
  const T* mask = nullptr;
};

template <typename T>
class DeformConvPlan {
 public:
  // Each of `offset_groups` moves the taps for an equal share of the channels.
  // For pools of at most `threads` threads.
  DeformConvPlan(const Window& window, const FilterShape& shape,
                 int64_t offset_groups, int threads);

  uint64_t scratch_bytes() const { return samples_bytes_ + work_bytes_; }

  // `scratch` starts on a multiple of kAlignment.
  void Run(const ConvOperands<T>& operands, const Deformation<T>& deformation,
           std::byte* scratch, ThreadPool& pool) const;

 private:
  ConvPlan<T> ConvolutionOf(int64_t pixels) const;
  void Sample(const T* input, const Deformation<T>& deformation, int64_t pixel,
              T* samples, WeightedPixel* storage) const;

  Window window_;
  FilterShape shape_;
  int64_t offset_groups_;
  int threads_;
  Sampler sampler_;
  int64_t pixel_samples_;
  int64_t block_pixels_;
  uint64_t samples_bytes_;
  uint64_t thread_bytes_;
  uint64_t work_bytes_;
};

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_CONV_DEFORM_CONV_H_

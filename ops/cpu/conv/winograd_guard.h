// Finds the outputs that Winograd's method may have rounded too much.
//
// An output's error is to stay within 1e-5 of the sum of |weight * input| over
// its own window. But the method's rounding follows all the inputs of a tile,
// also those outside the window. So the guard takes three weighted sums over
// each pixel's channels, and from them estimates for each output pixel
//
//   the noise   the deviation of the error, for the filter that has most, and
//   the mass    a sum of |weight * input| that every filter is sure to near.
//
// A pixel is doubted unless its mass covers its noise. That takes in a window
// of zeros beside anything else, and any tile that is huge or not finite.

#ifndef TENON_OPS_CPU_CONV_WINOGRAD_GUARD_H_
#define TENON_OPS_CPU_CONV_WINOGRAD_GUARD_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "ops/cpu/conv/filter_profile.h"
#include "ops/cpu/conv/winograd_plan.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {

// For one run of one convolution.
struct WinogradGuard {
  static uint64_t ScratchBytes(const WinogradPlan& plan);

  // Takes the sums of one of `shares` equal parts of the input, which is about
  // what the same part of the tiles reads.
  void Measure(const float* input, int64_t share, int64_t shares) const;

  // Once every share is measured. They come in any order, and lie in `scratch`.
  std::span<const int64_t> DoubtedPixels(ThreadPool& pool) const;

  const WinogradPlan& plan;
  const FilterProfile& filters;
  std::byte* scratch;
};

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_CONV_WINOGRAD_GUARD_H_

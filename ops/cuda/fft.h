// Discrete Fourier transforms of any length, in O(n log n) time. They are those
// of ops/cpu/fft/fft.h, and in float64 for the same reason.

#ifndef TENON_OPS_CUDA_FFT_H_
#define TENON_OPS_CUDA_FFT_H_

#include <cstddef>
#include <cstdint>

#include "ops/shared/fourier/points.h"
#include "ops/shared/scratch.h"
#include "runtime/base/status.h"
#include "runtime/device.h"
#include "runtime/tensor.h"

namespace tenon::cuda {

class Fft {
 public:
  // For `lines` signals of one length, both positive.
  static Result<Fft> Create(int64_t length, int64_t lines, const Device& gpu);

  // Where Run expects them, one after another.
  FourierPoint* Signals(std::byte* scratch) const {
    return arrays_[0].In(scratch);
  }
  // Returns the spectra, one after another, in the scratch space.
  Result<const FourierPoint*> Run(std::byte* scratch, Stream& stream) const;

  size_t scratch_bytes = 0;

 private:
  int64_t length_ = 0;
  // The length of the passes, whose prime factors are all small. If that is not
  // `length_`, the transform is a convolution with a chirp.
  int64_t padded_ = 0;
  int64_t lines_ = 0;
  Tensor roots_;
  Tensor chirp_;
  ScratchArray<FourierPoint> arrays_[2];
};

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_FFT_H_

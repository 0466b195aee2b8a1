// Discrete Fourier transforms of any length, in O(n log n) time:
//
//   spectrum[k] = sum over j of signal[j] * exp(-2 pi i j k / length)
//
// The inverse is the same transform between two conjugations, over the length.
// The arithmetic is float64 for any tensor: a spectrum's small bins are sums
// that cancel, and float32 would bury them under the noise of the large ones.

#ifndef TENON_OPS_CPU_FFT_FFT_H_
#define TENON_OPS_CPU_FFT_FFT_H_

#include <cstddef>
#include <cstdint>

#include "runtime/base/function_ref.h"
#include "runtime/base/status.h"
#include "runtime/device.h"
#include "runtime/element_type.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {

class Fft {
 public:
  using Point = Complex<double>;

  // For `lines` signals of one length, both positive, on a pool of at most
  // `threads` threads.
  static Result<Fft> Create(int64_t length, int64_t lines, int threads);

  int64_t length() const { return length_; }
  uint64_t scratch_bytes() const {
    return tasks_ * 2 * padded_ * sizeof(Point);
  }

  // For each line, `load(line, signal)` writes all of the signal, and then
  // `store(line, spectrum)` takes the result.
  void Run(FunctionRef<void(int64_t, Point*)> load,
           FunctionRef<void(int64_t, const Point*)> store, std::byte* scratch,
           ThreadPool& pool) const;

 private:
  Fft() = default;

  Status MakeChirp();

  // Each takes two arrays of `padded_` points, and returns the one that holds
  // the transform of the first.
  Point* TransformPadded(Point* data, Point* spare) const;
  Point* TransformByChirp(Point* data, Point* spare) const;

  int64_t length_ = 0;
  // The length of the passes, whose prime factors are all small. If that is not
  // `length_`, the transform is a convolution with a chirp.
  int64_t padded_ = 0;
  int64_t lines_ = 0;
  int64_t tasks_ = 0;
  // The `padded_` roots of unity.
  Buffer roots_;
  // The chirp, and the spectrum of its conjugate.
  Buffer chirp_;
  Buffer filter_;
};

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_FFT_FFT_H_

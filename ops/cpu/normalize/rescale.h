// Takes each element x to (x - mean) * factor + bias, with coefficients that
// broadcast to the tensor: the second half of a normalisation, once its moments
// are known. It stays accurate when a mean is far larger than the spread.

#ifndef TENON_OPS_CPU_NORMALIZE_RESCALE_H_
#define TENON_OPS_CPU_NORMALIZE_RESCALE_H_

#include <cstddef>
#include <cstdint>

#include "ops/cpu/elementwise/broadcast.h"
#include "runtime/base/function_ref.h"
#include "runtime/base/shape.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {

struct Coefficients {
  // Their form in T: (x - center) * scale + shift.
  template <typename T>
  void Round(T& center, T& scale, T& shift) const {
    center = static_cast<T>(mean);
    scale = static_cast<T>(factor);
    // The shift makes up for what the mean lost in rounding. If that is
    // nothing, an infinite mean or factor must not turn it into NaN.
    shift =
        static_cast<T>(center == mean ? bias : bias + (center - mean) * factor);
  }

  double mean;
  double factor;
  double bias;
};

class Rescaling {
 public:
  // Gives the coefficients at a row-major index. Several threads call it.
  using Source = FunctionRef<Coefficients(int64_t)>;

  // The shape `coefficients` must broadcast to `shape`.
  Rescaling(const Shape& shape, const Shape& coefficients);

  uint64_t scratch_bytes() const { return count_ * sizeof(Coefficients); }

  // The output may be the input.
  void Run(Source source, const float* input, float* output, std::byte* scratch,
           ThreadPool& pool) const;
  void Run(Source source, const double* input, double* output,
           std::byte* scratch, ThreadPool& pool) const;

 private:
  template <typename T>
  void RunWith(void (*kernel)(const Broadcast::Run&, const T*, T*),
               Source source, const T* input, T* output, std::byte* scratch,
               ThreadPool& pool) const;

  Broadcast broadcast_;
  int64_t count_;
};

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_NORMALIZE_RESCALE_H_

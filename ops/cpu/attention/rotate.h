// Rotary embedding of one head's vector.

#ifndef TENON_OPS_CPU_ATTENTION_ROTATE_H_
#define TENON_OPS_CPU_ATTENTION_ROTATE_H_

#include <algorithm>
#include <cstdint>

namespace tenon::cpu {

template <typename T>
struct Rotation {
  // Elements past the pairs are copied. `y` does not overlap `x`.
  void Apply(const T* x, int64_t size, T* y) const {
    interleaved ? Turn<true>(x, y) : Turn<false>(x, y);
    std::copy(x + 2 * pairs, x + size, y + 2 * pairs);
  }

  template <bool kInterleaved>
  void Turn(const T* x, T* __restrict y) const {
    for (int64_t i = 0; i < pairs; ++i) {
      const int64_t first = kInterleaved ? 2 * i : i;
      const int64_t second = first + (kInterleaved ? 1 : pairs);
      y[first] = cosines[i] * x[first] - sines[i] * x[second];
      y[second] = sines[i] * x[first] + cosines[i] * x[second];
    }
  }

  const T* cosines;
  const T* sines;
  int64_t pairs;
  // Neighbours are paired. Otherwise, the first half is with the second.
  bool interleaved;
};

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_ATTENTION_ROTATE_H_

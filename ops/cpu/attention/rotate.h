// Rotary position embedding (RoPE).

#ifndef TENON_OPS_CPU_ATTENTION_ROTATE_H_
#define TENON_OPS_CPU_ATTENTION_ROTATE_H_

#include <algorithm>
#include <cstdint>

#include "ops/shared/head_layout.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {

template <typename T>
struct Rotation {
  // Elements past the pairs are copied. `y` does not overlap `x`. It is
  // inlined, so that RunWide can widen it.
  [[gnu::always_inline]] void Apply(const T* x, int64_t size, T* y) const {
    interleaved ? Turn<true>(x, y) : Turn<false>(x, y);
    std::copy(x + 2 * pairs, x + size, y + 2 * pairs);
  }

  template <bool kInterleaved>
  [[gnu::always_inline]] void Turn(const T* x, T* __restrict y) const {
    for (int64_t i = 0; i < pairs; ++i) {
      const int64_t first = kInterleaved ? 2 * i : i;
      const int64_t second = first + (kInterleaved ? 1 : pairs);
      y[first] = cosines[i] * x[first] - sines[i] * x[second];
      y[second] = sines[second_angles + i] * x[first] +
                  cosines[second_angles + i] * x[second];
    }
  }

  const T* cosines;
  const T* sines;
  int64_t pairs;
  // Neighbours are paired. Otherwise, the first half is with the second.
  bool interleaved;
  // Where the angles of the pairs' second elements start, if they have their
  // own.
  int64_t second_angles = 0;
};

// Turns every head of a token by `rotation_of(sample, token)`.
template <typename T, typename RotationOf>
void RotateHeads(const HeadLayout& heads, const T* x, T* y, ThreadPool& pool,
                 RotationOf rotation_of) {
  const auto rotate_tokens = [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) {
      const int64_t sample = i / heads.length, token = i % heads.length;
      const Rotation<T> rotation = rotation_of(sample, token);
      for (int64_t head = 0; head < heads.heads; ++head) {
        const int64_t offset = heads.Offset(sample, head, token);
        rotation.Apply(x + offset, heads.size, y + offset);
      }
    }
  };
  pool.ForEachRange(heads.batch * heads.length,
                    GrainFor(heads.heads * heads.size), rotate_tokens);
}

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_ATTENTION_ROTATE_H_

// Inputs and an oracle for the tests of products, convolutions and pools.

#ifndef TENON_OPS_CPU_GEMM_TEST_VALUES_H_
#define TENON_OPS_CPU_GEMM_TEST_VALUES_H_

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <random>
#include <type_traits>
#include <vector>

#include "ops/shared/epilogue.h"
#include "runtime/device.h"

namespace tenon::cpu {

// Floats are in [-1, 1]; integers take any value.
template <typename T>
std::vector<T> RandomValues(int64_t count, int seed) {
  std::mt19937 random(seed);
  std::vector<T> values(count);
  for (T& value : values) {
    if constexpr (std::is_floating_point_v<T>) {
      value = static_cast<T>(2.0 * random() / random.max() - 1);
    } else {
      value = static_cast<T>(random() * uint64_t{0x9e3779b97f4a7c15} >> 1);
    }
  }
  return values;
}

// Floats that start on a cache line, as those of a tensor do.
inline Buffer RandomBuffer(int64_t count) {
  Buffer buffer = *Host().Allocate(count * sizeof(float));
  std::ranges::copy(RandomValues<float>(count, 1),
                    reinterpret_cast<float*>(buffer.get()));
  return buffer;
}

inline float* Floats(const Buffer& buffer) {
  return reinterpret_cast<float*>(buffer.get());
}

// An activation that makes a pass of its own, and gives another result if it
// makes two.
inline Activation Ripple() {
  return {
      .kind = Activation::Kind::kFunction,
      .alpha = 0.5,
      .function = [](const Activation& activation, const FloatBlock& block) {
        block.Map(
            [&](float x) { return activation.alpha * (x + std::sin(x)); });
      }};
}

inline double Activated(const Activation& activation, double x) {
  if (activation.kind == Activation::Kind::kNone) return x;
  if (activation.kind == Activation::Kind::kFunction)
    return (x + std::sin(x)) / 2;
  if (x < activation.min) return activation.min;
  return x > activation.max ? activation.max : x;
}

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_GEMM_TEST_VALUES_H_

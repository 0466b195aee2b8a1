// Turns an element size into a constant, for code that only moves elements.

#ifndef TENON_OPS_CPU_ELEMENTWISE_ELEMENT_SIZE_H_
#define TENON_OPS_CPU_ELEMENTWISE_ELEMENT_SIZE_H_

#include <cassert>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace tenon::cpu {

inline constexpr int64_t kMaxElementSize = 16;

// Calls `function` with `size` as a std::integral_constant, so that a memcpy of
// one element compiles to a single move.
template <typename Function>
void WithElementSize(size_t size, const Function& function) {
  switch (size) {
    case 1:
      return function(std::integral_constant<int64_t, 1>());
    case 2:
      return function(std::integral_constant<int64_t, 2>());
    case 4:
      return function(std::integral_constant<int64_t, 4>());
    case 8:
      return function(std::integral_constant<int64_t, 8>());
    default:
      assert(size == kMaxElementSize);
      return function(std::integral_constant<int64_t, kMaxElementSize>());
  }
}

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_ELEMENTWISE_ELEMENT_SIZE_H_

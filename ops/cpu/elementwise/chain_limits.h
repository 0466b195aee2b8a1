// How large an elementwise chain may be, for the pass and the kernel alike.

#ifndef TENON_OPS_CPU_ELEMENTWISE_CHAIN_LIMITS_H_
#define TENON_OPS_CPU_ELEMENTWISE_CHAIN_LIMITS_H_

#include <cstddef>

namespace tenon {

inline constexpr size_t kMostChainInputs = 16;
inline constexpr size_t kMostChainSteps = 32;

}  // namespace tenon

#endif  // TENON_OPS_CPU_ELEMENTWISE_CHAIN_LIMITS_H_

// How ScatterElements and ScatterND combine an update with what is there.

#ifndef TENON_OPS_SHARED_SCATTER_REDUCTION_H_
#define TENON_OPS_SHARED_SCATTER_REDUCTION_H_

#include <cstdint>

namespace tenon {

// In the order that both specs list them.
enum class ScatterReduction : uint8_t { kNone, kAdd, kMul, kMax, kMin, kMean };

}  // namespace tenon

#endif  // TENON_OPS_SHARED_SCATTER_REDUCTION_H_

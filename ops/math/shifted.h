// Shifts by any number of places, which C++ leaves undefined.

#ifndef TENON_OPS_MATH_SHIFTED_H_
#define TENON_OPS_MATH_SHIFTED_H_

#include <cstdint>

#include "ops/shared/host_device.h"
#include "ops/shared/wrapping.h"

namespace tenon::ops {

// A negative number of places counts as a huge one.
template <typename T>
TENON_HOST_DEVICE bool ShiftsAllOut(T places) {
  return static_cast<uint64_t>(places) >= 8 * sizeof(T);
}

template <typename T>
TENON_HOST_DEVICE T ShiftedLeft(T x, T places) {
  return ShiftsAllOut(places) ? 0 : static_cast<T>(Modular(x) << places);
}

template <typename T>
TENON_HOST_DEVICE T ShiftedRight(T x, T places) {
  // In two steps, since one of the whole width is undefined.
  return ShiftsAllOut(places) ? x >> (8 * sizeof(T) - 1) >> 1 : x >> places;
}

}  // namespace tenon::ops

#endif  // TENON_OPS_MATH_SHIFTED_H_

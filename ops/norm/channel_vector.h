// Checks the inputs that hold one value for each channel.

#ifndef TENON_OPS_NORM_CHANNEL_VECTOR_H_
#define TENON_OPS_NORM_CHANNEL_VECTOR_H_

#include <string_view>

#include "runtime/dim.h"
#include "runtime/fact.h"
#include "runtime/status.h"

namespace tenon::ops {

inline Status CheckChannelVector(std::string_view name, const Fact& vector,
                                 Dim channels) {
  if (vector.rank() == 1 && !Conflict(vector.dims()[0], channels)) return Ok();
  return Invalid("input ", name, " must have shape ", Dims{channels},
                 ", one value for each channel, not ", vector.dims());
}

}  // namespace tenon::ops

#endif  // TENON_OPS_NORM_CHANNEL_VECTOR_H_

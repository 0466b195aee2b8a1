// The check that operators with a `residual` input share.

#ifndef TENON_OPS_FUSED_RESIDUAL_H_
#define TENON_OPS_FUSED_RESIDUAL_H_

#include <algorithm>

#include "runtime/dim.h"
#include "runtime/fact.h"
#include "runtime/status.h"

namespace tenon::ops {

inline Status CheckResidual(const Fact* residual, const Dims& output) {
  const auto agree = [](Dim a, Dim b) { return !Conflict(a, b); };
  if (residual == nullptr ||
      std::ranges::equal(residual->dims(), output, agree))
    return Ok();
  return Invalid("a residual of shape ", residual->dims(),
                 " does not match the output's ", output);
}

}  // namespace tenon::ops

#endif  // TENON_OPS_FUSED_RESIDUAL_H_

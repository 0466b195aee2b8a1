// Works out the 0s and the -1 in the shape that a reshape asks for.

#ifndef TENON_OPS_SHAPE_TARGET_SHAPE_H_
#define TENON_OPS_SHAPE_TARGET_SHAPE_H_

#include <cstdint>
#include <optional>

#include "runtime/base/status.h"
#include "runtime/dim.h"

namespace tenon::ops {

// A 0 at position i of `target` copies the extent at position i + `shift` of
// `source`. With no shift, it is an extent of zero.
Result<Dims> ResolveTargetShape(const std::optional<Dims>& source,
                                const Dims& target,
                                std::optional<int64_t> shift);

}  // namespace tenon::ops

#endif  // TENON_OPS_SHAPE_TARGET_SHAPE_H_

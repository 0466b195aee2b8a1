// The shapes that the scale of QuantizeLinear or DequantizeLinear may have:
//
//   per tensor   one element
//   per axis     [extent of the axis]
//   blocked      that of x, with the number of blocks along the axis

#ifndef TENON_OPS_QUANT_GRANULARITY_H_
#define TENON_OPS_QUANT_GRANULARITY_H_

#include <cstdint>

#include "runtime/base/status.h"
#include "runtime/fact.h"

namespace tenon::ops {

// `zero_point` may be null, and any of them unranked.
Status CheckGranularity(const Fact& x, const Fact& scale,
                        const Fact* zero_point, int64_t axis,
                        int64_t block_size);

}  // namespace tenon::ops

#endif  // TENON_OPS_QUANT_GRANULARITY_H_

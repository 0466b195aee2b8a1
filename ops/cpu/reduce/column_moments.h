// The mean and the variance of each column of a dense matrix, such as the
// channels of some channel-last pixels, in a single pass on the calling thread.
// They stay accurate when a mean is far larger than the spread.

#ifndef TENON_OPS_CPU_REDUCE_COLUMN_MOMENTS_H_
#define TENON_OPS_CPU_REDUCE_COLUMN_MOMENTS_H_

#include <cstdint>

#include "ops/cpu/reduce/moments.h"

namespace tenon::cpu {

// There is at least one row.
void ColumnMoments(const float* input, int64_t rows, int64_t columns,
                   Moments* output);

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_REDUCE_COLUMN_MOMENTS_H_

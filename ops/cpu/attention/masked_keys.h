// Finds the keys at both ends of a block's range that an explicit mask hides
// from all its rows, such as padding or a causal mask in a plain export.
//
// Such a mask is often a finite bias, and a NaN gets through even one of -inf.
// So a key is skipped only where the operands' magnitudes prove that its weight
// is zero and that its value is finite. That changes no result beyond rounding.

#ifndef TENON_OPS_CPU_ATTENTION_MASKED_KEYS_H_
#define TENON_OPS_CPU_ATTENTION_MASKED_KEYS_H_

#include <cstdint>

#include "ops/cpu/attention/query_block.h"
#include "ops/shared/attention/masking.h"

namespace tenon::cpu {

// The largest absolute value in a matrix. It is infinite if there is a NaN.
float Magnitude(const float* matrix, int64_t rows, int64_t columns,
                int64_t stride);

// The shortest range outside which every row of the block gives a weight of
// zero, if no score exceeds `score_bound` in magnitude. That is finite.
KeyRange UnmaskedKeys(const QueryBlock<float>& block, float score_bound);

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_ATTENTION_MASKED_KEYS_H_

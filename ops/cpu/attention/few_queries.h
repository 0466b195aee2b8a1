// Attention of a few rows, such as a decoder's token. Lanes run along a head.
// It also serves float64.

#ifndef TENON_OPS_CPU_ATTENTION_FEW_QUERIES_H_
#define TENON_OPS_CPU_ATTENTION_FEW_QUERIES_H_

#include <cstdint>

#include "ops/cpu/attention/query_block.h"
#include "ops/shared/attention/masking.h"

namespace tenon::cpu {

inline constexpr int64_t kFewQueries = 8;

// The most keys in one call.
inline constexpr int64_t kFewQueriesKeys = 384;

// In elements: each row's scores, and one row of bias.
inline constexpr int64_t kFewQueriesScratch =
    (kFewQueries + 1) * kFewQueriesKeys;

// Of `keys`, only those in some row's window have their values read.
template <typename T>
void AttendFewQueries(const QueryBlock<T>& block, KeyRange keys, T* scratch,
                      const PartialAttention<T>& result);

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_ATTENTION_FEW_QUERIES_H_

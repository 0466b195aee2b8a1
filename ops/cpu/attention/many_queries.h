// Attention of a block of many rows, as in a prompt or an encoder, by an online
// softmax over tiles of keys. Each lane is a row. So keys and values are read
// where they lie, any head size fills the vectors, and no sum crosses lanes.

#ifndef TENON_OPS_CPU_ATTENTION_MANY_QUERIES_H_
#define TENON_OPS_CPU_ATTENTION_MANY_QUERIES_H_

#include <cstdint>

#include "ops/cpu/attention/query_block.h"
#include "ops/shared/attention/masking.h"

namespace tenon::cpu {

// The block is no wider than the chosen panels. `keys` is not empty.
void AttendManyQueries(const QueryBlock<float>& block, KeyRange keys,
                       float* scratch, const PartialAttention<float>& result);

// In floats.
int64_t ManyQueriesScratch(int64_t key_size, int64_t value_size);

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_ATTENTION_MANY_QUERIES_H_

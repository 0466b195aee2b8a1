// Pools of channel-last images of int8 or uint8.

#ifndef TENON_OPS_CPU_QUANTIZED_BYTE_POOLS_H_
#define TENON_OPS_CPU_QUANTIZED_BYTE_POOLS_H_

#include <cstddef>
#include <cstdint>

#include "ops/cpu/conv/window.h"
#include "ops/cpu/quantized/byte_array.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {

// A window that misses the input gives the least value. `scratch` is that of
// WindowSpanScratchBytes.
void MaxPoolBytes(const Window& window, int64_t channels, ByteArray input,
                  uint8_t* output, std::byte* scratch, ThreadPool& pool);

// Adds to `totals` the sum of each column. Rows are `stride` apart. It runs on
// the calling thread.
void AddByteColumns(ByteArray input, int64_t rows, int64_t columns,
                    int64_t stride, int64_t* totals);

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_QUANTIZED_BYTE_POOLS_H_

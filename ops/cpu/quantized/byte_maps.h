// Elementwise steps from bytes to bytes, on the calling thread. An output may
// be one of the inputs.

#ifndef TENON_OPS_CPU_QUANTIZED_BYTE_MAPS_H_
#define TENON_OPS_CPU_QUANTIZED_BYTE_MAPS_H_

#include <cstdint>
#include <span>

#include "ops/cpu/quantized/byte_array.h"

namespace tenon::cpu {

// Adds 128 to signed bytes.
void CopyUnsigned(ByteArray source, int64_t count, uint8_t* target);

void LookUpBytes(std::span<const uint8_t, 256> table, const uint8_t* source,
                 int64_t count, uint8_t* target);

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_QUANTIZED_BYTE_MAPS_H_

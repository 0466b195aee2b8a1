// An array of int8 or of uint8. The two differ by 128 and a flip of the top
// bit, so one loop serves both.

#ifndef TENON_OPS_CPU_QUANTIZED_BYTE_ARRAY_H_
#define TENON_OPS_CPU_QUANTIZED_BYTE_ARRAY_H_

#include <cstdint>

namespace tenon::cpu {

struct ByteArray {
  ByteArray From(int64_t index) const { return {data + index, is_signed}; }

  // Element i is (data[i] ^ flip()) - flip().
  uint8_t flip() const { return is_signed ? 128 : 0; }

  const uint8_t* data = nullptr;
  bool is_signed = false;
};

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_QUANTIZED_BYTE_ARRAY_H_

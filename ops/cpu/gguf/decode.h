// Decodes the blocks of GGUF's quantised formats.

#ifndef TENON_OPS_CPU_GGUF_DECODE_H_
#define TENON_OPS_CPU_GGUF_DECODE_H_

#include <cstddef>
#include <cstdint>

namespace tenon::cpu {

// `format` is a position in kGgufBlocks, which gives the sizes of both arrays.
void DecodeGgufBlock(size_t format, const uint8_t* block, float* output);

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_GGUF_DECODE_H_

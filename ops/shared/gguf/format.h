// The sizes of the blocks of GGUF's quantised formats.

#ifndef TENON_OPS_SHARED_GGUF_FORMAT_H_
#define TENON_OPS_SHARED_GGUF_FORMAT_H_

// A kernel cannot read the host's tables, so nvcc compiles the decoders and
// their codebooks for the GPU alone.
#ifdef __CUDACC__
#define TENON_GGUF_DEVICE __device__
#else
#define TENON_GGUF_DEVICE
#endif

namespace tenon::gguf {

struct Block {
  int elements;
  int bytes;
};

inline constexpr int kLargestBlock = 256;

// A format's number is its position here, as in the spec of DequantizePacked.
inline constexpr Block kBlocks[] = {
    {32, 18},    // q4_0
    {32, 20},    // q4_1
    {32, 22},    // q5_0
    {32, 24},    // q5_1
    {32, 34},    // q8_0
    {32, 36},    // q8_1
    {256, 84},   // q2_k
    {256, 110},  // q3_k
    {256, 144},  // q4_k
    {256, 176},  // q5_k
    {256, 210},  // q6_k
    {256, 292},  // q8_k
    {256, 66},   // iq2_xxs
    {256, 74},   // iq2_xs
    {256, 82},   // iq2_s
    {256, 98},   // iq3_xxs
    {256, 110},  // iq3_s
    {256, 50},   // iq1_s
    {256, 56},   // iq1_m
    {32, 18},    // iq4_nl
    {256, 136},  // iq4_xs
    {256, 54},   // tq1_0
    {256, 66},   // tq2_0
    {32, 17},    // mxfp4
    {64, 36},    // nvfp4
    {128, 18},   // q1_0
    {64, 18},    // q2_0
};

}  // namespace tenon::gguf

#endif  // TENON_OPS_SHARED_GGUF_FORMAT_H_

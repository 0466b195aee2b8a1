// Converts arrays between numeric element types, by the rules of ONNX's Cast.
//
// - To a float: rounds once, to nearest even.
// - Integer to integer: keeps the low bits.
// - Float to integer: rounds towards zero. Where the standard leaves the result
//   undefined, NaN gives 0, and other values saturate to int32 (to 64 bits if
//   the target does not fit in that) and then keep the low bits.
// - To bool: false for zeros only.

#ifndef TENON_OPS_CPU_CONVERT_CONVERT_H_
#define TENON_OPS_CPU_CONVERT_CONVERT_H_

#include <cstdint>

#include "ops/cpu/convert/narrow_float.h"
#include "runtime/element_type.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {

struct ConvertOptions {
  // Whether the 8-bit floats turn what is out of range into their nearest
  // finite value, rather than into infinity or NaN.
  bool saturate = true;
  RoundMode round_mode = RoundMode::kUp;  // For float8e8m0 only.
};

// Each type is bool, an integer or a float. The arrays must not overlap.
void Convert(ElementType from, const void* input, ElementType to, void* output,
             int64_t count, ConvertOptions options = {});
void Convert(ElementType from, const void* input, ElementType to, void* output,
             int64_t count, ConvertOptions options, ThreadPool& pool);

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_CONVERT_CONVERT_H_

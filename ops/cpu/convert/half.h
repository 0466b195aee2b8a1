// Vectorised conversion between float32 and the 16-bit floats, on the calling
// thread. Narrowing rounds to nearest even.

#ifndef TENON_OPS_CPU_CONVERT_HALF_H_
#define TENON_OPS_CPU_CONVERT_HALF_H_

#include <cstdint>
#include <span>

#include "runtime/base/small_vector.h"
#include "runtime/element_type.h"

namespace tenon::cpu {

void Widen(const Float16* input, float* output, int64_t count);
void Widen(const BFloat16* input, float* output, int64_t count);
void Narrow(const float* input, Float16* output, int64_t count);
void Narrow(const float* input, BFloat16* output, int64_t count);

// bfloat16 or float16, if that holds every element of the arrays to the bit,
// and otherwise float32.
ElementType NarrowestExactType(
    const SmallVector<std::span<const float>>& arrays);

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_CONVERT_HALF_H_

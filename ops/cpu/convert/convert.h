// Converts arrays between numeric element types, by the rules of ONNX's Cast.

#ifndef TENON_OPS_CPU_CONVERT_CONVERT_H_
#define TENON_OPS_CPU_CONVERT_CONVERT_H_

#include <cstdint>

#include "ops/shared/cast_rules.h"
#include "ops/shared/narrow_float.h"
#include "runtime/element_type.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {

// Each type is bool, an integer or a float. The arrays must not overlap.
void Convert(ElementType from, const void* input, ElementType to, void* output,
             int64_t count, ConvertOptions options = {});
void Convert(ElementType from, const void* input, ElementType to, void* output,
             int64_t count, ConvertOptions options, ThreadPool& pool);

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_CONVERT_CONVERT_H_

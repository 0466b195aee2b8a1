// The float32 GEMM with a B of 16-bit floats, which the first strip of rows
// widens in registers. B is packed as block_product.h describes, and the result
// has the bits that the same B would give in float32.

#ifndef TENON_OPS_CPU_GEMM_NARROW_PRODUCT_H_
#define TENON_OPS_CPU_GEMM_NARROW_PRODUCT_H_

#include <cstdint>

#include "ops/shared/epilogue.h"
#include "runtime/element_type.h"

namespace tenon::cpu {

// A whole number of tiles in every configuration.
inline constexpr int64_t kNarrowColumns = 64;

// c = activation(a * b + bias + residual), where T is Float16 or BFloat16.
template <typename T>
struct NarrowProduct {
  void Run() const;

  int64_t rows;
  int64_t columns;  // A multiple of kNarrowColumns.
  int64_t depth;    // From 1 to kDeepestInFloat.
  const float* a;   // Dense and row-major.
  const T* b;
  float* c;
  int64_t c_stride;
  Epilogue<float> epilogue;
  // Room for kNarrowColumns columns in float32, from the start of a vector.
  float* scratch;
};

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_GEMM_NARROW_PRODUCT_H_

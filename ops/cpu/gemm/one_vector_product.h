// The float32 block product for a B that is one vector wide, such as a group of
// RegNet's convolutions. The usual tile would have six sums, too few to hide
// the latency of each, and a load for every multiplication. So here
// neighbouring lanes take two steps along the depth, and a row has two vectors
// of sums.

#ifndef TENON_OPS_CPU_GEMM_ONE_VECTOR_PRODUCT_H_
#define TENON_OPS_CPU_GEMM_ONE_VECTOR_PRODUCT_H_

#include <cstdint>

#include "ops/cpu/gemm/block_product.h"

namespace tenon::cpu {

inline bool IsOneVectorProduct(const BlockProduct<float>& product) {
  const int64_t lanes = PanelFormatOf<float>().lanes;
  return product.has_all_columns && product.columns <= lanes &&
         product.columns > lanes / 2 && product.run_length % 2 == 0 &&
         product.alpha == 1 &&
         product.runs * product.run_length <= 2 * kSlabDepth;
}

// As Multiply, with its sums in another order.
void MultiplyOneVector(const BlockProduct<float>& product);

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_GEMM_ONE_VECTOR_PRODUCT_H_

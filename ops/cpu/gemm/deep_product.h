// Float32 products whose sums are so long that they would drift. They are cut
// into pieces along the depth, which are added up in double.

#ifndef TENON_OPS_CPU_GEMM_DEEP_PRODUCT_H_
#define TENON_OPS_CPU_GEMM_DEEP_PRODUCT_H_

#include "ops/cpu/gemm/block_product.h"

namespace tenon::cpu {

void MultiplyDeep(const GemmConfig& config, const BlockProduct<float>& product);

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_GEMM_DEEP_PRODUCT_H_
